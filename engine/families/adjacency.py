"""The sum Λ of several reductions' adjacency matrices, read without making its n² entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.families.reduction import Reduction, equal_columns, members_of
from dendrograph.engine.query import Estimate
from dendrograph.engine.tolerance import TOLERANCE


class Family(NamedTuple):
    """Two or more items that stay together.

    Attributes
    ----------
    items
        Their numbers, ascending.
    weakest, share
        In a loose family, the pair that is together least, and in what share of the reductions.
    survival
        How often it stays together when the outcomes are perturbed by their uncertainty.
    """

    items: tuple[int, ...]
    weakest: tuple[int, int] | None = None
    share: float = 1.0
    survival: Estimate | None = None


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Λ as its terms: `cliques` has a row of `Reduction.clique` for each of `weights`."""

    cliques: Ints
    weights: Floats

    @classmethod
    def of(cls, reductions: Sequence[Reduction]) -> "Adjacency":
        cliques = np.array([reduction.clique for reduction in reductions], np.int32)
        return cls(cliques, np.array([reduction.weight for reduction in reductions], np.float64))

    @property
    def total(self) -> float:
        """The diagonal of Λ."""
        return float(self.weights.sum())

    def row(self, item: int) -> Floats:
        return _row(self.cliques, self.weights, item)

    def matrix(self) -> Floats:
        items = self.cliques.shape[1]
        return np.fromiter(map(self.row, range(items)), (np.float64, items), items)

    def among(self, items: Ints) -> "Adjacency":
        return Adjacency(np.ascontiguousarray(self.cliques[:, items]), self.weights)

    def order(self) -> Ints:
        """Return an order of the rows in which every family, at any share, is one block."""
        return np.argsort(self._chain[0][self._kind], kind="stable")

    def groups(self, share: float = 1.0) -> Ints:
        """Number the components of the pairs that are together in `share` of the reductions."""
        if share == 1:
            return self._kind
        place, link = self._chain
        group: Ints = np.cumsum(link < share * self.total * (1 - TOLERANCE))[place[self._kind]] - 1
        return group

    def families(self, share: float = 1.0) -> tuple[Family, ...]:
        """Return the families at `share`, largest first."""
        groups = [items for items in members_of(self.groups(share)) if items.size > 1]
        groups.sort(key=lambda items: (-items.size, items[0]))
        return tuple(
            Family(tuple(items.tolist())) if share == 1 else self._loose(items) for items in groups
        )

    @cached_property
    def _kind(self) -> Ints:
        """By item: its class of equal rows."""
        return equal_columns(self.cliques)

    @cached_property
    def _chain(self) -> tuple[Ints, Floats]:
        """Grow Prim's maximum spanning tree over the classes of equal rows.

        Returns each class's place in the order of growth, and the link that added each place. The
        tree leaves a component only once it holds all of it, whatever the share.
        """
        kinds = self.among(np.unique(self._kind, return_index=True)[1])
        count = kinds.cliques.shape[1]
        place, link = np.full(count, -1), np.zeros(count)
        strongest = np.zeros(count)
        for turn in range(count):
            kind = int(strongest.argmax())
            place[kind], link[turn], strongest[kind] = turn, strongest[kind], -1
            np.maximum(strongest, kinds.row(kind), out=strongest, where=place < 0)
        return place, link

    def _loose(self, items: Ints) -> Family:
        unlike = np.sort(items[np.unique(self._kind[items], return_index=True)[1]])
        if unlike.size == 1:
            return Family(tuple(items.tolist()), (int(items[0]), int(items[1])))
        among = self.among(unlike)
        first = int(np.argmin([among.row(item).min() for item in range(unlike.size)]))
        row = among.row(first)
        weakest = int(unlike[first]), int(unlike[row.argmin()])
        return Family(tuple(items.tolist()), weakest, float(row.min() / self.total))


@kernel
def _row(cliques: Ints, weights: Floats, item: int) -> Floats:
    row = np.zeros(cliques.shape[1])
    for reduction in range(weights.size):
        own, weight = cliques[reduction, item], weights[reduction]
        for other in range(row.size):
            row[other] += weight if cliques[reduction, other] == own else 0.0
    return row
