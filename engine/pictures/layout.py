"""Where the items and branches of a dendrogram go on a page with room for so many labels.

Items run down the page in rows. With more items than rows, a row holds a whole subtree, or a
stretch of the side branches of a chain, so that a ladder folds as well as a bush does.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Layout:
    """A dendrogram's items in drawing order, divided into rows.

    Attributes
    ----------
    first, size
        By node: the place of its first item, and its number of items.
    edges
        Row `r` holds the places from `edges[r]` up to `edges[r + 1]`, and is centred on `y = r`.
    """

    tree: Dendrogram
    first: Ints
    size: Ints
    edges: Ints

    @property
    def rows(self) -> int:
        return self.edges.size - 1

    @cached_property
    def order(self) -> Ints:
        """By place: its item."""
        return np.argsort(self.first[: len(self.tree.labels)])

    @cached_property
    def row(self) -> Ints:
        """By node: the row of its first item."""
        return np.searchsorted(self.edges, self.first, side="right") - 1

    @cached_property
    def open(self) -> Bools:
        """By node: whether it fills whole rows, and so can be told from its neighbours."""
        return np.isin(self.first, self.edges) & np.isin(self.first + self.size, self.edges)

    @cached_property
    def spans(self) -> tuple[Floats, Floats]:
        """By node: the `y` of its first and of its last child; for an item, its own."""
        items, held = len(self.tree.labels), np.diff(self.edges)[self.row]
        own = self.row + 0.8 * ((self.first - self.edges[self.row] + 0.5) / held - 0.5)
        forks = own.size - items
        low = own[:items].tolist() + [np.inf] * forks
        high = own[:items].tolist() + [-np.inf] * forks
        centred = (self.open & (self.size == held)).tolist()
        for node, above in enumerate(self.tree.parent[:-1].tolist()):
            y = float(self.row[node]) if centred[node] else (low[node] + high[node]) / 2
            low[above], high[above] = min(low[above], y), max(high[above], y)
        return np.array(low), np.array(high)

    @cached_property
    def y(self) -> Floats:
        """By node: where the branch above it runs."""
        return np.where(self.folded, self.row, np.mean(self.spans, axis=0))

    @cached_property
    def folded(self) -> Bools:
        """By node: whether it is a subtree that fills exactly one row."""
        folded: Bools = self.open & (self.size == np.diff(self.edges)[self.row]) & (self.size > 1)
        return folded


def lay_out(tree: Dendrogram, rows: int, doubt: Floats | Bools, rank: Ints | None = None) -> Layout:
    """Order a tree's items, and fold them into at most `rows` rows.

    Rows go first to large branches and to the nodes with some `doubt`, which runs from 0 to 1.
    Children are ordered by the mean `rank` of their items, or else smallest first.
    """
    if rows < 2:
        raise InputError(f"A dendrogram needs two or more rows, not {rows}.")
    items, parent = len(tree.labels), tree.parent
    size = summed_up(tree, np.ones(items)).astype(np.int64)
    mean_rank = summed_up(tree, np.arange(items) if rank is None else rank) / size
    children = np.lexsort((mean_rank[:-1], size[:-1] * (rank is None), parent[:-1]))
    before = np.cumsum(size[children]) - size[children]
    first = np.zeros(parent.size, np.int64)
    first[children] = before - before[np.searchsorted(parent[children], parent[children])]
    for node in range(parent.size - 2, -1, -1):
        first[node] += first[parent[node]]
    doubt = doubt.astype(np.float64)
    edges = np.arange(items + 1) if items <= rows else _edges(tree, first, size, doubt, rows)
    return Layout(tree, first, size, edges)


def summed_up(tree: Dendrogram, values: Floats | Ints | Bools) -> Floats:
    """Return the sum under each node of `values`, which are by item or by node."""
    sums = values.tolist() + [0.0] * (tree.parent.size - values.size)
    for node, above in enumerate(tree.parent[:-1].tolist()):
        sums[above] += sums[node]
    return np.array(sums, np.float64)


def levels(tree: Dendrogram) -> Floats:
    """Return the most merges on a way up to each node: a stand-in for unknown heights."""
    level = [0.0] * tree.parent.size
    for node, above in enumerate(tree.parent[:-1].tolist()):
        level[above] = max(level[above], level[node] + 1)
    return np.array(level)


def _edges(tree: Dendrogram, first: Ints, size: Ints, doubt: Floats, rows: int) -> Ints:
    """Give side branches rows of their own, the most telling first, while there is room."""
    items, parent = len(tree.labels), tree.parent
    by_size = np.lexsort((first[:-1], size[:-1], parent[:-1]))
    largest = by_size[np.diff(parent[by_size], append=-1) != 0]
    side = np.setdiff1d(by_size, largest)
    chain_top = np.arange(parent.size)
    for node in np.sort(largest)[::-1].tolist():
        chain_top[node] = chain_top[parent[node]]

    near_doubt = doubt.copy()  # What a doubtful cluster might have joined instead is its sibling.
    np.maximum.at(near_doubt, parent[:-1], doubt[:-1])
    side_doubt = near_doubt[parent[side]]
    worth = size[side] * np.where(side_doubt > 0, 2 * items / rows, 1)
    # Among equals, places with more trailing zero bits go first, which spreads the rows evenly.
    roundness = (first[side] + 2**40) & -(first[side] + 2**40)
    edges = {0, items}
    for node in side[np.lexsort((-roundness, -side_doubt, -worth))].tolist():
        shown = [parent[node], node]
        while parent[shown[-1]] >= 0:
            shown.append(chain_top[parent[shown[-1]]])
        needed = {*first[shown].tolist(), *(first[shown] + size[shown]).tolist()} - edges
        if len(edges) + len(needed) <= rows + 1:
            edges |= needed
        if len(edges) > rows:
            break
    return np.array(sorted(edges))
