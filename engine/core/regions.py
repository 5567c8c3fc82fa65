"""The subtrees under each certain cluster, laid out so that a pass can visit only those."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.folds import Places, preorder
from dendrograph.engine.core.subtrees import Dag


class Regions(NamedTuple):
    """The tree of certain clusters, numbered in pre-order, and the subtrees under each.

    The smallest certain cluster that holds a set of items is its home.

    Attributes
    ----------
    above, end
        By certain cluster: its parent, and the first number past its descendants.
    home
        By item: its home.
    order, stop
        Every subtree's node, by falling home with children first. Those whose home is `u` or
        more come before `stop[u]`.
    row
        By node: a row of scratch space that is its own, in a pass over `order`, until its last
        parent has been visited. Item `i` keeps row `i`, and there are `rows` in all.
    """

    above: Ints
    end: Ints
    home: Ints
    order: Ints
    stop: Ints
    row: Places
    rows: int

    def homes(self, dag: Dag, items: Ints) -> Ints:
        """Return the home of each node of `dag`, whose items have these numbers here."""
        return _homes(dag, self.home[items], self.above, self.end)

    def under(self, homes: Ints) -> Ints:
        """Return the subtrees under the smallest certain cluster that holds all of `homes`."""
        top, last = homes.min(), homes.max()
        while self.end[top] <= last:
            top = self.above[top]
        return self.order[self.stop[self.end[top]] : self.stop[top]]


def find_regions(dag: Dag, root: int, certain: Bools) -> Regions:
    """Lay out `dag`, given one of its dendrograms and which nodes span a certain cluster."""
    above, end, home = _certain_tree(dag.items, *preorder(dag, root), certain)
    homes = _homes(dag, home, above, end)[dag.items :]
    order = dag.items + np.argsort(-homes, kind="stable")
    stop = np.cumsum(np.bincount(homes, minlength=above.size + 1)[::-1])[::-1]
    row = _scratch_rows(dag, order)
    return Regions(above, end, home, order, stop, row, int(row.max()) + 1)


@kernel
def _certain_tree(items: int, node: Ints, parent: Ints, certain: Bools) -> tuple[Ints, Ints, Ints]:
    """Return `above`, `end` and `home`, from one dendrogram in pre-order."""
    above, end = np.zeros(items, np.int32), np.zeros(items, np.int32)
    home, nearest = np.zeros(items, np.int32), np.zeros(node.size, np.int32)
    found = 0
    for place in range(node.size):
        nearest[place] = nearest[max(parent[place], 0)]
        if node[place] < items:
            home[node[place]] = nearest[place]
        elif certain[node[place]]:
            above[found] = nearest[place]
            end[found] = found + 1
            nearest[place] = found
            found += 1
    for u in range(found - 1, 0, -1):
        end[above[u]] = max(end[above[u]], end[u])
    return above, end, home


@kernel
def _homes(dag: Dag, of_items: Ints, above: Ints, end: Ints) -> Ints:
    home = np.zeros(dag.items + dag.start.size - 1, np.int32)
    for item in range(dag.items):
        home[item] = of_items[item]
    for subtree in range(dag.start.size - 1):
        top, last = above.size, 0
        for link in range(dag.start[subtree], dag.start[subtree + 1]):
            top, last = min(top, home[dag.child[link]]), max(last, home[dag.child[link]])
        while end[top] <= last:
            top = above[top]
        home[dag.items + subtree] = top
    return home


@kernel
def _scratch_rows(dag: Dag, order: Ints) -> Places:
    """Return `row`. A subtree's row is free again once none of its `parents` is still to come."""
    parents = np.zeros(dag.items + order.size, np.int32)
    for child in dag.child:
        parents[child] += 1
    row, free = np.zeros(parents.size, np.uint32), np.zeros(order.size, np.uint32)
    rows, freed = dag.items, 0
    for item in range(dag.items):
        row[item] = item
    for node in order:
        if freed:
            freed -= 1
            row[node] = free[freed]
        else:
            row[node] = rows
            rows += 1
        for link in range(dag.start[node - dag.items], dag.start[node - dag.items + 1]):
            child = dag.child[link]
            parents[child] -= 1
            if child >= dag.items and not parents[child]:
                free[freed] = row[child]
                freed += 1
        if not parents[node]:
            free[freed] = row[node]
            freed += 1
    return row
