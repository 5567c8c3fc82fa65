"""64-bit keys for sets of items, and a table of keys."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bits, Ints
from dendrograph.engine.compiled import kernel, step
from dendrograph.engine.ties.workspace import OutOfRoomError


class KeyTable(NamedTuple):
    """Open addressing. A row of `entry` is an era, a key and a value.

    `state` is the current era and its number of entries. Rows of earlier eras are free, so that
    emptying the table costs nothing.
    """

    entry: Ints
    state: Ints

    @classmethod
    def holding(cls, entries: int) -> "KeyTable":
        rows = 1 << (entries + entries // 3 + 1).bit_length()
        return cls(np.zeros((rows, 3), np.int64), np.array([1, 0]))


@step
def mix(value: int) -> int:
    """Scramble an integer (SplitMix64)."""
    word = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(word ^ (word >> np.uint64(31)))  # type: ignore[return-value]


@step
def remembered(table: KeyTable, key: int, value: int) -> int:
    """Return the value kept for `key`; if there is none, keep and return `value`."""
    entry, era = table.entry, table.state[0]
    row = mix(key) & (len(entry) - 1)
    while entry[row, 0] == era:
        if entry[row, 1] == key:
            return int(entry[row, 2])
        row = (row + 1) & (len(entry) - 1)
    if 4 * table.state[1] >= 3 * len(entry):
        raise OutOfRoomError
    entry[row, 0], entry[row, 1], entry[row, 2] = era, key, value
    table.state[1] += 1
    return value


@step
def forget(table: KeyTable) -> None:
    """Empty the table."""
    table.state[0] += 1
    table.state[1] = 0


@kernel
def set_keys(items: int) -> Ints:
    """Return a key for each item. A set's key is the sum of its items' keys."""
    keys = np.empty(items, np.int64)
    for item in range(items):
        keys[item] = mix(mix(item))
    return keys


def keys_of(bits: Bits, item_keys: Ints) -> Ints:
    """Add up the keys of each row's items, a byte of them at a time."""
    octets = bits.view(np.uint8)
    keys = np.resize(item_keys, (octets.shape[1], 8))
    ones = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    total = np.zeros(len(bits), np.int64)
    for column, eight in zip(octets.T, keys, strict=True):
        total += (ones @ eight)[column]
    return total
