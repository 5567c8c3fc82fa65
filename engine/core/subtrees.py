"""Hash-consing: a table that holds each distinct subtree once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Floats, Ints, starts
from dendrograph.engine.compiled import hot_step, kernel, step, wide


class Dag(NamedTuple):
    """Distinct subtrees, children before parents.

    Node `u` below `items` is an item. Node `items + s` is subtree `s`, whose children are the
    nodes `child[start[s]:start[s + 1]]`, in ascending order. `start` is int64, `child` int32.
    """

    items: int
    start: Ints
    child: Ints

    @classmethod
    def of_parents(cls, parent: Ints, items: int) -> "Dag":
        """Return the subtrees of a forest, under the same numbers. A root's parent is -1."""
        widths = np.bincount(parent + 1)
        child = parent.argsort(kind="stable")[widths[0] :]
        return cls(items, starts(widths[items + 1 :]), child.astype(np.int32))


class SubtreeTable(NamedTuple):
    """A `Dag` under construction: `used[0]` subtrees, found by open addressing in `slot`."""

    items: int
    used: Ints
    start: Ints
    child: Ints
    slot: Ints

    @classmethod
    def empty(cls, items: int) -> "SubtreeTable":
        none = np.zeros(0, np.int32)
        return cls(items, np.zeros(1, np.int64), np.zeros(1, np.int64), none, none)

    @classmethod
    def of(cls, dag: Dag) -> "SubtreeTable":
        """Return a table that holds the subtrees of `dag` under the same numbers."""
        used = np.array([dag.start.size - 1])
        return cls(dag.items, used, dag.start, dag.child, np.zeros(0, np.int32)).with_room(1, 1)

    def with_room(self, subtrees: int, children: int) -> "SubtreeTable":
        """Return a table that can take this many more subtrees and child links."""
        used = int(self.used[0])
        table = self
        if self.start[used] + children > self.child.size:
            table = table._replace(child=_longer(self.child, 2 * (self.start[used] + children)))
        if used + subtrees >= self.start.size:
            room = 1 << (used + subtrees).bit_length()
            table = table._replace(
                start=_longer(self.start, room), slot=np.full(2 * room, -1, np.int32)
            )
            _index(table)
        return table

    @property
    def nodes(self) -> int:
        return self.items + int(self.used[0])

    def padded(self, by_node: Floats) -> Floats:
        """Return `by_node`, with a zero added for each further node that there is room for."""
        room = self.items + self.start.size
        return _longer(by_node, room) if by_node.size < room else by_node

    def dag(self) -> Dag:
        used = self.used[0]
        return Dag(self.items, self.start[: used + 1].copy(), self.child[: self.start[used]].copy())


def _longer(array: NDArray[Any], size: int) -> NDArray[Any]:
    longer = np.zeros(size, array.dtype)
    longer[: array.size] = array
    return longer


@hot_step
def _slot_of(table: SubtreeTable, children: Ints, begin: int, end: int) -> int:
    """Return the slot that holds, or would hold, the ascending `children[begin:end]`."""
    code, width = 0, end - begin
    for i in range(width):
        code = (code + children[np.uint64(begin + i)] + 1) * 0x2545F4914F6CDD1D
    slot = (code >> 32) & (table.slot.size - 1)
    while table.slot[slot] >= 0:
        subtree = np.uint32(table.slot[slot])
        first, differs = table.start[subtree], 0
        if table.start[subtree + np.uint32(1)] - first == width:
            for i in range(width):
                differs |= table.child[np.uint64(first + i)] ^ children[np.uint64(begin + i)]
            if not differs:
                break
        slot = (slot + 1) & (table.slot.size - 1)
    return slot


@step
def _sort(nodes: Ints, begin: int, end: int) -> None:
    """Shell's sort, which compiles quickly and copes with thousands of children."""
    gap = end - begin
    while gap > 1:
        gap = (gap + 1) // 3
        for i in range(begin + gap, end):
            node, place = nodes[i], i
            while place >= begin + gap and nodes[place - gap] > node:
                nodes[place] = nodes[place - gap]
                place -= gap
            nodes[place] = node


@kernel
def _index(table: SubtreeTable) -> None:
    for subtree in range(table.used[0]):
        begin, end = table.start[subtree], table.start[subtree + 1]
        table.slot[_slot_of(table, table.child, begin, end)] = subtree


@hot_step
def intern(table: SubtreeTable, children: Ints, begin: int, end: int) -> int:
    """Return the node whose children are `children[begin:end]`, in any order; add it if new.

    The caller has made room.
    """
    used = table.used[0]
    first = table.start[used]
    last = first + end - begin
    if end - begin == 2:
        table.child[first] = min(children[begin], children[begin + 1])
        table.child[first + 1] = max(children[begin], children[begin + 1])
        slot = _slot_of(table, table.child, first, first + 2)
    else:
        for i in range(end - begin):
            table.child[first + i] = children[begin + i]
        _sort(table.child, first, last)
        slot = _slot_of(table, table.child, first, last)
    if table.slot[slot] < 0:
        table.slot[slot] = used
        table.start[used + 1] = last
        table.used[0] = used + 1
    return int(table.items + table.slot[slot])


@kernel
def find_all(table: SubtreeTable, dag: Dag, items: Ints) -> Ints:
    """Return the table's node for each node of `dag`, or -1, given its `items` in the table."""
    node = np.empty(dag.items + dag.start.size - 1, np.int32)
    children = np.empty(dag.child.size, np.int32)
    for item in range(dag.items):
        node[item] = items[item]
    for subtree in range(dag.start.size - 1):
        begin, end = dag.start[subtree], dag.start[subtree + 1]
        for link in range(begin, end):
            children[link] = node[dag.child[link]]
        _sort(children, begin, end)
        found = table.slot[_slot_of(table, children, begin, end)]
        node[dag.items + subtree] = table.items + found if found >= 0 else -1
    return node


@kernel
def intern_trees(table: SubtreeTable, parents: Ints, nodes: Ints) -> None:
    """Add trees laid out as `Stack.parent`, and put the table's node for each of theirs in `nodes`.

    The caller has made room.
    """
    width = parents.shape[1]
    # A node's children are a linked list: its `eldest` and each `sibling`.
    eldest, sibling = np.empty(width, np.int32), np.empty(width, np.int32)
    children = np.empty(width, np.int32)
    for tree in range(len(parents)):
        for u in range(width):
            eldest[u] = -1
        for u in range(width):
            count, child, parent = 0, eldest[u], parents[tree, u]
            while child >= 0:
                children[count] = nodes[tree, np.uint32(child)]
                count += 1
                child = sibling[np.uint32(child)]
            nodes[tree, u] = intern(table, children, wide(0), count) if count else u
            if parent < 0:
                break
            sibling[u] = eldest[np.uint32(parent)]
            eldest[np.uint32(parent)] = u
