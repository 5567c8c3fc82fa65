"""What dendrograms of some of the items say about clusters of all of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.compiled import kernel, step
from dendrograph.engine.errors import InputError
from dendrograph.engine.trees.intervals import mean_interval


class Subsample(NamedTuple):
    """The numbers of the drawn items, and their dendrogram as `Dendrogram.parent`."""

    items: Ints
    parent: Ints

    def groups(self, count: int) -> Ints:
        """Undo the last merges to leave `count` groups, and return the top node of each item's."""
        kept = max(self.parent.size - (count - 1), self.items.size)
        return _tops(self.parent, kept)[: self.items.size]

    def best_jaccard(self, bits: Bits, groups: int | None = None) -> Floats:
        """Return the best Jaccard index of each cluster, less its undrawn items, with a subtree.

        With `groups`, only those of that cut compete. It is NaN if under two members are drawn.
        """
        competes = np.full(self.parent.size, groups is None)
        competes[: self.items.size] = False
        if groups is not None:
            competes[self.groups(groups)] = True
        return _best_jaccard(bits, self.items, self.parent, competes * 1.0)


def mean_scores(name: str, values: Floats) -> dict[str, Floats]:
    """Average over the subsamples, a row each, that have a value. Add the 95% interval."""
    draws = (~np.isnan(values)).sum(axis=0)
    with np.errstate(invalid="ignore"):
        mean, square = (np.nansum(values**power, axis=0) / draws for power in (1, 2))
        low, high = mean_interval(mean, square, draws)
    return {name: mean, f"{name}_low": low, f"{name}_high": high}


def consensus_matrix(samples: Sequence[Subsample], items: int, groups: int) -> Floats:
    """Return the consensus matrix of Monti et al. (2003) for a cut into `groups` groups."""
    if not samples:
        raise InputError("A consensus matrix comes from subsamples. Add --subsample N.")
    if not 2 <= groups <= (drawn_items := samples[0].items.size):
        raise InputError(f"Cut the subsamples into 2 to {drawn_items:,} groups, not {groups}.")
    together, drawn = np.zeros((items, items)), np.zeros((items, items), np.int32)
    for sample in samples:
        _count_pairs(sample.items, sample.groups(groups), together, drawn)
    with np.errstate(invalid="ignore"):
        together /= drawn
    return together


def pair_shares(sample: Subsample, bits: Bits, groups: int) -> Floats:
    """Return the share of each cluster's drawn pairs that lie in one group; NaN if it has none."""
    return _pair_shares(
        bits, sample.items, np.unique(sample.groups(groups), return_inverse=True)[1]
    )


@step
def _holds(bits: Bits, row: int, item: int) -> int:
    return int((bits[row, item >> 6] >> np.uint64(item & 63)) & np.uint64(1))


@kernel
def _pair_shares(bits: Bits, items: Ints, group: Ints) -> Floats:
    shares, sizes = np.empty(len(bits)), np.empty(items.size, np.int64)
    for row in range(len(bits)):
        drawn = together = 0
        for i in range(items.size):
            sizes[i] = 0
        for i in range(items.size):
            if _holds(bits, row, items[i]):
                together, drawn = together + sizes[group[i]], drawn + 1
                sizes[group[i]] += 1
        shares[row] = 2 * together / (drawn * (drawn - 1)) if drawn > 1 else np.nan
    return shares


@kernel
def _tops(parent: Ints, kept: int) -> Ints:
    top = np.arange(kept)
    for node in range(kept - 1, -1, -1):
        if 0 <= parent[node] < kept:
            top[node] = top[parent[node]]
    return top


@kernel
def _best_jaccard(bits: Bits, items: Ints, parent: Ints, competes: Floats) -> Floats:
    size, hits = np.zeros(parent.size), np.zeros(parent.size)
    for node in range(parent.size - 1):
        size[node] += node < items.size
        size[parent[node]] += size[node]
    best = np.zeros(len(bits))
    for row in range(len(bits)):
        for node in range(parent.size):
            hits[node] = 0
        for node, item in enumerate(items):
            hits[node] = _holds(bits, row, item)
        for node in range(parent.size - 1):
            hits[parent[node]] += hits[node]
        members, found = hits[parent.size - 1], 0.0
        for node in range(parent.size):
            found = max(found, competes[node] * hits[node] / (members + size[node] - hits[node]))
        best[row] = found if members > 1 else np.nan
    return best


@kernel
def _count_pairs(items: Ints, group: Ints, together: Floats, drawn: Ints) -> None:
    for i in range(items.size):
        for j in range(items.size):
            drawn[items[i], items[j]] += 1
            together[items[i], items[j]] += group[i] == group[j]
