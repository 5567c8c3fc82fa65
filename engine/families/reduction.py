"""Reductions: dendrograms cut at a threshold τ into cliques."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.tolerance import TOLERANCE


@dataclass(frozen=True, eq=False)
class Reduction:
    """A dendrogram cut at `tau`.

    Attributes
    ----------
    clique
        Each item's clique. Cliques are numbered by their first members; a lone item is one too.
    tree
        The dendrogram's place in its collection's instances, or in its roots if it has none.
    condition, aspect_ratio
        What the dendrogram was made under; None unless it comes from an experiment.
    weight
        Above 1 where this stands for several dendrograms that give the same cliques.
    diameter
        For each clique, the greatest d∞* between two members, which may well exceed `tau`. None
        where the points are not at hand.
    """

    tau: float
    clique: Ints
    tree: int
    condition: str | None = None
    aspect_ratio: str | None = None
    weight: float = 1.0
    diameter: Floats | None = None

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.clique)

    @property
    def members(self) -> list[Ints]:
        return members_of(self.clique)


def tally(clique: Ints) -> tuple[int, float]:
    """Return the number of cliques, and the share of all pairs of items that are in one."""
    sizes = np.bincount(clique)
    return sizes.size, float(sizes @ (sizes - 1) / (clique.size * (clique.size - 1)))


def members_of(group: Ints) -> list[Ints]:
    """Return the places that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])


def equal_columns(rows: Ints) -> Ints:
    """Number the classes of equal columns by their first members."""
    columns = np.ascontiguousarray(rows.T)
    packed = columns.view(f"V{columns.shape[1] * columns.itemsize}").ravel()
    _, first, found = np.unique(packed, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[found]


def merge_levels(tree: Dendrogram) -> Floats:
    """Return the least τ that keeps each node whole: the greatest height in or under it."""
    return _merge_levels(tree.parent.astype(np.int32, copy=False), tree.height, len(tree.labels))


def reach(tau: Floats) -> Floats:
    """Return the greatest height that each threshold keeps, rounding noise allowed for."""
    return tau * (1 + TOLERANCE)


def cut(tree: Dendrogram, taus: Sequence[float]) -> Ints:
    """Return a row of `Reduction.clique` for each threshold."""
    parent = tree.parent.astype(np.int32, copy=False)
    return _cut(parent, merge_levels(tree), len(tree.labels), reach(np.array(taus, np.float64)))


@kernel
def _merge_levels(parent: Ints, height: Floats, items: int) -> Floats:
    level = np.zeros(parent.size)
    for node in range(items, parent.size):
        level[node] = max(level[node], height[node])
        if parent[node] >= 0:
            level[parent[node]] = max(level[parent[node]], level[node])
    return level


@kernel
def _cut(parent: Ints, level: Floats, items: int, limits: Floats) -> Ints:
    clique = np.zeros((limits.size, items), np.int32)
    top = np.zeros(parent.size, np.int32)
    number = np.zeros(parent.size, np.int32)
    for row in range(limits.size):
        for node in range(parent.size - 1, -1, -1):
            kept = parent[node] >= 0 and level[parent[node]] <= limits[row]
            top[node], number[node] = top[parent[node]] if kept else node, -1
        cliques = 0
        for item in range(items):
            if number[top[item]] < 0:
                number[top[item]] = cliques
                cliques += 1
            clique[row, item] = number[top[item]]
    return clique
