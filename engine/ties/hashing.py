"""64-bit keys, a table of them, and random numbers that depend on a seed alone."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.compiled import kernel, step


class OutOfRoomError(Exception):
    """A kernel has filled one of its arrays."""


class OutOfWorkError(OutOfRoomError):
    """A kernel has done all the work that it may, so more room would not help."""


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


@step
def fraction(key: int) -> float:
    """Return a number in [0, 1) that is uniform over keys."""
    return (mix(key) & (2**53 - 1)) / 2.0**53


@step
def uniform(stream: Ints) -> float:
    """Return the next number of a stream, in [0, 1)."""
    stream[0] += 0x2545F4914F6CDD1D
    return fraction(stream[0])


def new_stream(*seeds: int) -> Ints:
    """Return the state of the random stream that these seeds fix."""
    return np.random.SeedSequence(seeds).generate_state(1, np.uint64).view(np.int64)


@kernel
def set_keys(items: int) -> Ints:
    """Return a key for each item. A set's key is the sum of its items' keys."""
    keys = np.empty(items, np.int64)
    for item in range(items):
        keys[item] = mix(mix(item))
    return keys
