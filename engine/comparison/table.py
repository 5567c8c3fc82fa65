"""The clusters of several collections over the same items, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.comparison.conflicts import rivals
from dendrograph.engine.core.cluster_table import MAJORITY, bit_items, sides_without
from dendrograph.engine.errors import LimitError
from dendrograph.engine.trees.intervals import share_interval

MOST_CELLS = 20_000_000  # Clusters times collections.


class Column(NamedTuple):
    """One collection's clusters, as in a `ClusterTable`.

    `draws` is the size of the sample behind its estimates, or 0 if it is exact.
    """

    bits: Bits
    frequency: Floats
    low: Floats
    high: Floats
    floor: float = 0.0
    draws: float = 0.0


@dataclass(frozen=True, eq=False)
class Joined:
    """A row for each cluster that some collection holds, the largest difference first.

    What every dendrogram must hold is left out: all the items, and a split of one from the rest.

    Attributes
    ----------
    bits
        The members. For a split, the side without the first item.
    frequency, low, high
        A column for each collection; the bounds are NaN where it is exact. Below a collection's
        floor the frequency is NaN, and the bounds are 0 and the floor.
    rows
        For each collection: the row here of each of its own clusters, or -1.
    """

    labels: tuple[str, ...]
    rooted: bool
    bits: Bits
    frequency: Floats
    low: Floats
    high: Floats
    rows: Sequence[Ints]

    def __len__(self) -> int:
        return len(self.bits)

    @cached_property
    def size(self) -> Ints:
        """The number of members; for a split, of its smaller side."""
        size: Ints = np.bitwise_count(self.bits).sum(axis=1, dtype=np.int64)
        return size if self.rooted else np.minimum(size, len(self.labels) - size)

    def members(self, row: int) -> list[str]:
        items = bit_items(self.bits[row])
        if items.size > self.size[row]:
            items = np.setdiff1d(np.arange(len(self.labels)), items, assume_unique=True)
        return [self.labels[item] for item in items.tolist()]

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """`low` and `high`, with the frequency itself where that is exact."""
        return np.fmin(self.low, self.frequency), np.fmax(self.high, self.frequency)

    @cached_property
    def difference(self) -> Floats:
        return _difference(self.frequency, self.high)

    @cached_property
    def held(self) -> Bools:
        return self.frequency > 0

    @cached_property
    def majority(self) -> Bools:
        return self.frequency > MAJORITY

    @cached_property
    def status(self) -> NDArray[np.str_]:
        """`shared` by all, `private` to one, `partial`, or `unknown` where a floor hides which."""
        holders, hidden = self.held.sum(axis=1), np.isnan(self.frequency).sum(axis=1)
        every = len(self.rows)
        cases = [
            holders == every,
            holders + hidden == 1,
            (holders > 1) & (holders + hidden < every),
        ]
        return np.select(cases, ["shared", "private", "partial"], "unknown")

    @cached_property
    def rival(self) -> Ints:
        """For a cluster in some majority: one in each collection's majority that excludes it."""
        return rivals(self.bits, len(self.labels), np.where(self.majority, self.frequency, 0))

    @cached_property
    def conflicting(self) -> Bools:
        return np.asarray((self.rival >= 0).any(axis=1))


def join(labels: tuple[str, ...], rooted: bool, columns: Sequence[Column]) -> Joined:
    """Line up the clusters of collections over `labels`. Unless `rooted`, they are splits."""
    items = len(labels)
    bits = np.concatenate([column.bits for column in columns])
    if not rooted:
        bits = sides_without(bits, 0, items)
    size = np.bitwise_count(bits).sum(axis=1)
    telling = (size > 1) & (size < items - (not rooted))
    texts = bits[telling].view(f"V{8 * bits.shape[1]}").ravel()
    _, first, inverse = np.unique(texts, return_index=True, return_inverse=True)
    if first.size * len(columns) > MOST_CELLS:
        raise LimitError(
            f"{first.size:,} clusters in {len(columns):,} collections are past the limit of "
            f"{MOST_CELLS:,} frequencies. Compare fewer collections at a time."
        )
    row = np.full(len(bits), -1)
    row[telling] = inverse
    rows = np.split(row, np.cumsum([len(column.bits) for column in columns])[:-1])
    cells = np.empty((3, first.size + 1, len(columns)))  # Row -1 takes those that are left out.
    for number, (column, own) in enumerate(zip(columns, rows, strict=True)):
        cells[:, :, number] = np.array(_unlisted(column))[:, None]
        cells[:, own, number] = column.frequency, column.low, column.high
    bits, size, cells = bits[telling][first], size[telling][first], cells[:, :-1]
    size = size if rooted else np.minimum(size, items - size)
    commonest = np.fmax.reduce(cells[0], axis=1)
    order = np.lexsort((size, -commonest, -_difference(cells[0], cells[2]).round(12)))
    place = np.r_[np.argsort(order), -1]
    frequency, low, high = cells[:, order]
    return Joined(labels, rooted, bits[order], frequency, low, high, [place[own] for own in rows])


def _unlisted(column: Column) -> tuple[float, float, float]:
    if column.floor:
        return np.nan, 0.0, column.floor
    return (0.0, *share_interval(0.0, column.draws)) if column.draws else (0.0, np.nan, np.nan)


def _difference(frequency: Floats, high: Floats) -> Floats:
    """The highest frequency less the lowest. Below a floor, it is the least that it can be."""
    lowest = np.where(np.isnan(frequency), high, frequency).min(axis=1)
    difference: Floats = np.maximum(np.fmax.reduce(frequency, axis=1) - lowest, 0)
    return difference
