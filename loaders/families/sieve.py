"""Finding the few points that can be a point's nearest under d∞*, by logarithms.

Two values whose logarithms differ by t are at least (1 − e^−t)/w apart, whichever has the box. As
32-bit integers, logarithms are compared several times faster than proximities are measured.
"""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import hot_step, index, lowest_bit, wide
from dendrograph.loaders.tables.pair_sums import aligned

_CHUNK = 64
_LARGEST_LOG = 128.0  # Beyond it, values count as alike, which can only let more of them through.
_WIDEST = 2**29  # The greatest gap between two points.
_GONE = 3 * _WIDEST


class Sieve(NamedTuple):
    """`logs` has a row an outcome and a column a slot. Two slots' gap is their widest in any row.

    Attributes
    ----------
    unit, weight
        The gap for each unit of a small proximity, and the greatest weight.
    scale
        By outcome: what its logarithms are multiplied by.
    gap, least
        The gaps to the last point that was asked about, and the least in each chunk of them.
    passed
        The slots that `sift` let through.
    """

    unit: float
    weight: float
    scale: Floats
    logs: Ints
    gap: Ints
    least: Ints
    passed: Ints

    @classmethod
    def empty(cls, slots: int, weights: Floats) -> "Sieve":
        chunks, ratios = slots // _CHUNK + 1, weights.tolist()
        unit = min(ratios) * _WIDEST / (2 * _LARGEST_LOG)
        rows = aligned((weights.size + 1) * chunks * _CHUNK // 2).view(np.int32)
        rows = rows.reshape(weights.size + 1, -1)
        least, passed = np.empty(chunks, np.int32), np.empty(slots, np.int32)
        return cls(unit, max(ratios), unit / weights, rows[1:], rows[0], least, passed)


@hot_step
def put_log(sieve: Sieve, slot: int, outcome: int, value: float) -> None:
    log = min(max(math.log(abs(value)), -_LARGEST_LOG), _LARGEST_LOG)
    sieve.logs[outcome, slot] = (log + _LARGEST_LOG) * sieve.scale[outcome]


@hot_step
def remove(sieve: Sieve, slot: int) -> None:
    """Let nothing in `slot` through again."""
    sieve.logs[0, slot] = _GONE


@hot_step
def holds(sieve: Sieve, slot: int) -> bool:
    return bool(sieve.logs[0, slot] != _GONE)


@hot_step
def likely_nearest(sieve: Sieve, slot: int) -> int:
    """Find the gaps to the slots before `slot`. Return the one with the least, or -1."""
    gap, chunks = sieve.gap, slot // _CHUNK + 1
    for outcome in range(len(sieve.logs)):
        logs = sieve.logs[outcome]
        own = logs[slot]
        for other in range(chunks * _CHUNK):
            apart = np.int32(abs(np.int32(logs[other] - own)))
            gap[other] = max(gap[other], apart) if outcome else apart
    rest = gap[slot : chunks * _CHUNK]
    for other in range(rest.size):
        rest[other] = _GONE
    best = _GONE << 32
    for chunk in range(chunks):
        # Given a constant length, the compiler would unroll this loop and not vectorise it.
        least, part = np.int32(_GONE), gap[chunk * _CHUNK : (chunk + 1) * _CHUNK]
        for lane in range(part.size):
            least = min(least, part[lane])
        sieve.least[chunk], best = least, min(best, wide(least) << 32 | chunk)
    smallest, chunk = best >> 32, best & 2**32 - 1
    return -1 if smallest > _WIDEST else chunk * _CHUNK + lowest_bit(_within(gap, chunk, smallest))


@hot_step
def sift(sieve: Sieve, slot: int, limit: float, most: int) -> int:
    """After `likely_nearest`, list all slots that may be within `limit`.

    Return their number, or 0 if it is past `most`.
    """
    reach, count = _WIDEST, 0
    if limit * sieve.weight < 1:  # −log(1 − y) is at most y/√(1 − y). The 2 is for rounding.
        reach = int(min(sieve.unit * limit / math.sqrt(1 - limit * sieve.weight) + 2, _WIDEST))
    for chunk in range(slot // _CHUNK + 1):
        if sieve.least[chunk] <= reach:
            lanes = _within(sieve.gap, chunk, reach)
            while lanes:
                sieve.passed[count], count = chunk * _CHUNK + lowest_bit(lanes), count + 1
                lanes &= lanes - 1
            if count > most:
                return 0
    return count


@hot_step
def _within(gap: Ints, chunk: int, reach: int) -> int:
    """Return a bit for each gap of a chunk that is within `reach`."""
    lanes = 0
    for lane in range(_CHUNK):
        lanes |= (gap[index(chunk * _CHUNK + lane)] <= reach) << lane
    return lanes
