"""Arrays that are sized before a kernel runs: lists inside them, and running out of them."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import inlined, step


class OutOfRoomError(Exception):
    """A kernel has filled one of its arrays."""


class OutOfWorkError(OutOfRoomError):
    """A kernel has done all the work that it may, so more room would not help."""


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
    lists.start[number + 1] = lists.used[1]
    lists.value[number] = value
    lists.used[0] = number + 1
    return number


@step
def keep(lists: Lists, number: int) -> None:
    """Drop all but the first `number` lists."""
    lists.used[0], lists.used[1] = number, lists.start[number]


@inlined
def entries(lists: Lists, number: int) -> Ints:
    return lists.entry[lists.start[number] : lists.start[number + 1]]
