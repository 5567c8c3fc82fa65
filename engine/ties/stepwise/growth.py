"""A forest that grows by merges, starting with the classes of identical items."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, workspace_kernel
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.progress import task
from dendrograph.engine.ties.linkage import Rule, level_top, noise_top
from dendrograph.engine.ties.stepwise.matrix import (
    NEVER,
    Matrix,
    bare_matrix,
    cell,
    closest_row,
    from_bits,
    load,
    merge,
    new_matrix,
    next_within,
    set_bound,
)

SLICE_CELLS = 2 * 10**7  # The work of one call of a kernel, so that Ctrl-C is heard.
_FEW_ROWS = 1_500  # Their distances fit in the cache.


class Growth(NamedTuple):
    """The first `nodes[0]` nodes of a `Dendrogram`, and the node that each row stands for."""

    nodes: Ints
    parent: Ints
    height: Floats
    node: Ints

    @classmethod
    def holding(cls, items: int) -> "Growth":
        room = 2 * items - 1
        parent = np.full(room, -1, np.int32)
        return cls(np.array([items]), parent, np.zeros(room), np.arange(items))

    def dendrogram(self, labels: tuple[str, ...]) -> Dendrogram:
        return Dendrogram(labels, self.parent[: self.nodes[0]], self.height[: self.nodes[0]])

    def dag(self) -> Dag:
        """Return the subtrees so far, under the same numbers."""
        return Dag.of_parents(self.parent[: self.nodes[0]], (self.parent.size + 1) // 2)


def begin(
    distances: Floats, items: int, rule: Rule, points: Floats | None = None
) -> tuple[Matrix, Growth, Ints]:
    """Start an agglomeration that overwrites `distances`, with identical items already merged.

    The last array gives, for each item, the first item that is identical to it.
    """
    matrix, growth = new_matrix(distances, items, rule, points), Growth.holding(items)
    first = np.empty(items, np.int64)
    merge_identical(matrix, rule, growth, first)
    return matrix, growth, first


def identical_items(distances: Floats, items: int, rule: Rule) -> Ints:
    """Return, for each item, the first that is at 0 from it and as far from every other."""
    first = np.empty(items, np.int64)
    _find_identical(bare_matrix(distances, items), rule._replace(squared=False), first)
    return first


@step
def replant(growth: Growth) -> None:
    """Start again from the items."""
    growth.nodes[0] = growth.node.size
    for node in range(growth.parent.size):
        growth.parent[node] = -1
    for row in range(growth.node.size):
        growth.node[row] = row


@step
def record(growth: Growth, a: int, b: int, height: float) -> None:
    """Note that row `b` has merged into row `a`."""
    new = growth.nodes[0]
    growth.parent[growth.node[a]] = growth.parent[growth.node[b]] = new
    growth.height[new] = height
    growth.node[a] = new
    growth.nodes[0] += 1


@workspace_kernel
def _find_identical(matrix: Matrix, rule: Rule, first: Ints) -> None:
    zero = noise_top(rule, 0.0)
    for a in range(first.size):
        first[a] = a
    for a in range(first.size):
        b = a
        while first[a] == a and matrix.bound[a] <= zero:
            b = next_within(matrix, a, b, zero)
            if b < 0:
                break
            if first[b] == b and _same_distances(matrix, rule, a, b):
                first[b] = a


@workspace_kernel
def merge_identical(matrix: Matrix, rule: Rule, growth: Growth, first: Ints) -> None:
    """Merge each item with the `first` row that is identical to it. All rows must be live."""
    items = (growth.parent.size + 1) // 2
    _find_identical(matrix, rule, first)
    for b in range(first.size):
        a = first[b]
        if a != b:
            matrix.distance[cell(matrix, a, b)] = 0.0
            load(matrix, a, b)
            merge(matrix, rule, a, b)
            if growth.node[a] < items:  # A class is one node, however many join it.
                record(growth, a, b, 0.0)
            growth.parent[growth.node[b]] = growth.node[a]


@step
def _same_distances(matrix: Matrix, rule: Rule, a: int, b: int) -> bool:
    for row in range(matrix.gone.size):
        if row != a and row != b:
            from_a = matrix.distance[cell(matrix, row, a)]
            from_b = matrix.distance[cell(matrix, row, b)]
            if max(from_a, from_b) > noise_top(rule, min(from_a, from_b)):
                return False
    return True


def merge_forced(matrix: Matrix, growth: Growth, rule: Rule) -> tuple[Matrix, Growth]:
    """Make the merges that every dendrogram holds, as far as distances alone show them.

    Under a reducible linkage, those are the pairs that are nearer to each other than to anything
    else, whatever ties lie below them elsewhere. Under another, they end at the first tie.
    What is returned takes the place of `matrix` and `growth`.
    """
    with task("Clustering", int(matrix.used[0])) as advance:
        more = True
        while more:
            before = int(matrix.used[0])
            more = _merge_some(matrix, rule, growth, rule.reducible)
            advance(before - int(matrix.used[0]))
            if more and 2 * matrix.used[0] <= matrix.live.size:  # Dead rows crowd the caches.
                growth = growth._replace(node=growth.node[matrix.rows])
                matrix = matrix.compacted(overwrite=True)
    return matrix, growth


@workspace_kernel
def _merge_some(matrix: Matrix, rule: Rule, growth: Growth, reducible: bool) -> bool:
    """Make a slice of the forced merges, and tell whether more may remain."""
    used = matrix.used[0]
    for _ in range(1 + min(SLICE_CELLS // used, max(used // 2, _FEW_ROWS))):
        a = closest_row(matrix)
        if a < 0:
            return False
        b, between = matrix.nearest[a], matrix.bound[a]
        top = level_top(rule, between)
        matrix.bound[a] = from_bits(NEVER)  # Set aside, unless it merges.
        # Without reducibility, even a tie between two other rows leaves a choice.
        rival = -1 if reducible else closest_row(matrix)
        if (rival < 0 or matrix.bound[rival] > top) and load(matrix, a, b) > top:
            merge(matrix, rule, a, b)
            record(growth, a, b, matrix.height[a])
        elif not reducible:
            set_bound(matrix, a, between, b)
            return False
    return True
