"""The integers that numpy's `default_rng(key).integers` draws, for many keys at once.

Making a generator takes longer than clustering a small replicate. This is the same arithmetic:
the seed sequence and PCG64 of O'Neill (2014), and the bounded integers of Lemire (2019).
"""

from typing import Any

import numpy as np

from dendrograph.engine.arrays import Bits, Ints
from dendrograph.engine.compiled import step, workspace_kernel

_POOL = 4
_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)
_FACTOR_HIGH, _FACTOR_LOW = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)


def integers(keys: Ints, bound: int, size: int) -> Ints:
    """Return a row of `size` integers below `bound` for each row of 32-bit words in `keys`."""
    drawn = np.empty((len(keys), size), np.int64)
    _draw(keys, bound, np.empty(3 * _POOL, np.uint64), drawn)
    return drawn


@workspace_kernel
def _draw(keys: Ints, bound: int, words: Bits, drawn: Ints) -> None:
    one, unfair = np.uint64(1), np.uint64(2**32 % bound)
    for row in range(len(keys)):
        _spread(keys[row], words)
        high, low = words[4] | words[5] << _HALF, words[6] | words[7] << _HALF
        add_high, add_low = words[8] | words[9] << _HALF, words[10] | words[11] << _HALF
        add_high, add_low = add_high << one | add_low >> np.uint64(63), add_low << one | one
        high, low = _sum(high, low, add_high, add_low)
        high, low = _sum(*_multiplied(high, low), add_high, add_low)
        count = 0
        while count < drawn.shape[1]:
            high, low = _sum(*_multiplied(high, low), add_high, add_low)
            word, turn = high ^ low, high >> np.uint64(58)
            word = word >> turn | word << (-turn & np.uint64(63))
            for half in (word & _LOW, word >> _HALF):
                scaled = half * np.uint64(bound)
                if count < drawn.shape[1] and scaled & _LOW >= unfair:
                    drawn[row, count] = scaled >> _HALF
                    count += 1


@step
def _spread(key: Ints, words: Bits) -> None:
    """Mix a key into the pool at the start of `words`, and fill the rest from that pool."""
    salt = np.uint64(0x43B0D7E5)
    for i in range(_POOL):
        words[i], salt = _hashed(key[i] if i < key.size else 0, salt, 0x931E8875)
    for source in range(max(_POOL, key.size)):
        for i in range(_POOL):
            if i != source:
                value = np.int64(words[source]) if source < _POOL else key[source]
                hashed, salt = _hashed(value, salt, 0x931E8875)
                mixed = (np.uint64(0xCA01F9DD) * words[i] - np.uint64(0x4973F715) * hashed) & _LOW
                words[i] = mixed ^ mixed >> np.uint64(16)
    salt = np.uint64(0x8B51F9DD)
    for i in range(_POOL, words.size):
        words[i], salt = _hashed(np.int64(words[i % _POOL]), salt, 0x58F38DED)


@step
def _hashed(value: Any, salt: Any, factor: int) -> tuple[Any, Any]:
    """Return a 32-bit hash, and the next salt."""
    later = salt * np.uint64(factor) & _LOW
    hashed = (np.uint64(value) ^ salt) * later & _LOW
    return hashed ^ hashed >> np.uint64(16), later


@step
def _sum(high: Any, low: Any, add_high: Any, add_low: Any) -> tuple[Any, Any]:
    return high + add_high + np.uint64(low + add_low < low), low + add_low


@step
def _multiplied(high: Any, low: Any) -> tuple[Any, Any]:
    """Multiply a number of 128 bits by the generator's factor."""
    a, b, c, d = low >> _HALF, low & _LOW, _FACTOR_LOW >> _HALF, _FACTOR_LOW & _LOW
    middle = a * d + (b * d >> _HALF)
    carried = a * c + (middle >> _HALF) + (b * c + (middle & _LOW) >> _HALF)
    return carried + high * _FACTOR_LOW + low * _FACTOR_HIGH, low * _FACTOR_LOW
