"""The circuit as the sweep records it; `packed.circuit` says what its gates mean."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import inlined, step
from dendrograph.engine.ties.hashing import OutOfRoomError

ONE, NONE = 0, -1
LEFT, RIGHT, EVENT, OTHER = range(4)


class Lists(NamedTuple):
    """`used[0]` closed lists: list `i` is `entry[start[i]:start[i + 1]]`, and has a `value`.

    Entries from there up to `used[1]` belong to the list that is still open.
    """

    used: Ints
    start: Ints
    entry: Ints
    value: Floats

    @classmethod
    def holding(cls, lists: int, entries: int) -> "Lists":
        start = np.empty(lists + 1, np.int64)
        start[0] = 0
        return cls(np.zeros(2, np.int64), start, np.empty(entries, np.int64), np.empty(lists))


class Tape(NamedTuple):
    """`used[0]` gates. An event lists the set keys of the clusters that merge, at its height."""

    used: Ints
    gate: Ints
    share: Floats
    events: Lists

    @classmethod
    def holding(cls, gates: int) -> "Tape":
        gate, share = np.empty((gates, 4), np.int32), np.empty(gates)
        gate[ONE], share[ONE] = (ONE, ONE, NONE, NONE), 1
        return cls(np.ones(1, np.int64), gate, share, Lists.holding(gates, 2 * gates))


@step
def append(lists: Lists, entry: int) -> None:
    """Add an entry to the open list."""
    if lists.used[1] == lists.entry.size:
        raise OutOfRoomError
    lists.entry[lists.used[1]] = entry
    lists.used[1] += 1


@step
def close(lists: Lists, value: float) -> int:
    """Close the open list and return its number."""
    number = int(lists.used[0])
    if number == lists.value.size:
        raise OutOfRoomError
    lists.start[number + 1], lists.value[number], lists.used[0] = lists.used[1], value, number + 1
    return number


@step
def keep(lists: Lists, number: int) -> None:
    """Drop all but the first `number` lists."""
    lists.used[0], lists.used[1] = number, lists.start[number]


@inlined
def entries(lists: Lists, number: int) -> Ints:
    return lists.entry[lists.start[number] : lists.start[number + 1]]


@step
def add_gate(tape: Tape, left: int, right: int, event: int, other: int, share: float) -> int:
    number = int(tape.used[0])
    if number == tape.share.size:
        raise OutOfRoomError
    gate = tape.gate[number]
    gate[LEFT], gate[RIGHT], gate[EVENT], gate[OTHER] = left, right, event, other
    tape.share[number], tape.used[0] = share, number + 1
    return number


@step
def product(tape: Tape, left: int, right: int) -> int:
    """Return a gate for every forest of `left` beside every forest of `right`."""
    if left == ONE or right == ONE:
        return left + right
    return add_gate(tape, left, right, NONE, NONE, 1.0)


@step
def log_sum(a: float, b: float) -> float:
    """Return log(exp(a) + exp(b)). One of the two may be minus infinity."""
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))
