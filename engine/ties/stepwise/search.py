"""Every dendrogram of a linkage that is not reducible, by search over forests.

There the order of independent merges can change the tree, so each order is tried, and a forest
that has been seen before is not followed again.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import hot_step, step, wide, workspace_kernel
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.subtrees import SubtreeTable, intern
from dendrograph.engine.progress import task
from dendrograph.engine.ties.hashing import KeyTable, mix, remembered
from dendrograph.engine.ties.linkage import Rule, level_top
from dendrograph.engine.ties.random_breaks import list_tied
from dendrograph.engine.ties.stepwise.growth import SLICE_CELLS, Growth
from dendrograph.engine.ties.stepwise.matrix import (
    Matrix,
    as_bits,
    cell,
    closest_row,
    load,
    merge,
    set_bound,
)
from dendrograph.engine.ties.workspace import OutOfRoomError

DEPTH, CODE, FORESTS, FOUND, SAVED = range(5)
FIRST, NEXT, STOP, ROW_A, ROW_B, NODE_A = range(6)
_MOST_PAIRS = 2**21
_MOST_STEPS = 20_000


class _Search(NamedTuple):
    """The path of merges from the first tie to the current forest.

    Attributes
    ----------
    number
        The DEPTH of the path, the CODE of its forest, the FORESTS seen, the dendrograms FOUND, and
        how much is SAVED.
    frame
        By depth: the FIRST, NEXT and STOP of its tied `pairs`; the rows of the merge that was
        made, and the node that ROW_A had before it.
    saved
        A stack of what those merges overwrote. It is empty while no choice is left to return to.
    seen
        The codes of forests. A code changes by the hashes of the roots that come and go.
    node, roots
        The node of each row, and of each dendrogram.
    """

    number: Ints
    frame: Ints
    pairs: Ints
    saved: Floats
    seen: KeyTable
    node: Ints
    roots: Ints
    children: Ints


def search(
    labels: tuple[str, ...], matrix: Matrix, growth: Growth, rule: Rule, forests: int
) -> Collection:
    """Return every dendrogram that an agglomeration can still become.

    Raises
    ------
    OutOfRoomError
        If more than about this many `forests` lie on the way to them.
    """
    rows, height = int(matrix.used[0]), growth.height[: growth.nodes[0]]
    if rows == 1:
        return Collection(labels, growth.dag(), growth.node[:1], np.ones(1), height)
    # One dendrogram alone passes through a forest for each row, and n rows have fewer than n^n.
    forests = min(forests, rows ** min(rows, 10)) + rows
    state = _Search(
        number=np.zeros(5, np.int64),
        frame=np.zeros((rows + 1, 6), np.int64),
        pairs=np.empty((min(rows**3, _MOST_PAIRS), 3), np.int32),
        saved=np.empty(rows * (rows // 2 + 3 + matrix.points.shape[1])),
        seen=KeyTable.holding(forests),
        node=growth.node,
        roots=np.empty(forests, np.int64),
        children=np.empty(2, np.int32),
    )
    table, steps = SubtreeTable.of(growth.dag()), min(1 + SLICE_CELLS // rows, _MOST_STEPS)
    with task("Searching the orders of tied merges"):
        while state.number[DEPTH] >= 0:
            table = table.with_room(steps, 2 * steps)
            height = table.padded(height)
            _advance(state, matrix, rule, table, height, steps)
            if state.number[FORESTS] > forests:
                raise OutOfRoomError
    roots = np.sort(state.roots[: state.number[FOUND]])
    return Collection(labels, table.dag(), roots, np.ones(roots.size), height[: table.nodes])


@workspace_kernel
def _advance(
    state: _Search, matrix: Matrix, rule: Rule, table: SubtreeTable, height: Floats, steps: int
) -> None:
    """Take some steps down or up the path. At the end of the search, DEPTH is -1."""
    number = state.number
    for _ in range(steps):
        frame = state.frame[number[DEPTH]]
        if frame[STOP] == frame[FIRST] and matrix.used[0] > 1:  # The forest is new.
            top = level_top(rule, matrix.bound[closest_row(matrix)])
            frame[STOP] = list_tied(matrix, top, state.pairs, frame[FIRST])
            if frame[STOP] < 0:
                raise OutOfRoomError
        if frame[NEXT] < frame[STOP]:
            _try_next_pair(state, matrix, rule, table, height)
        elif number[SAVED]:
            _go_back(state, matrix)
        else:
            number[DEPTH] = -1
            return


@hot_step
def _try_next_pair(
    state: _Search, matrix: Matrix, rule: Rule, table: SubtreeTable, height: Floats
) -> None:
    """Merge the next tied pair, unless that gives a forest that has been seen."""
    number, node = state.number, state.node
    frame = state.frame[number[DEPTH]]
    a, b = wide(state.pairs[frame[NEXT], 0]), wide(state.pairs[frame[NEXT], 1])
    frame[NEXT] += 1
    state.children[0], state.children[1] = node[a], node[b]
    new = intern(table, state.children, wide(0), wide(2))
    code = number[CODE] + mix(new) - mix(node[a]) - mix(node[b])
    if remembered(state.seen, code, number[FORESTS]) < number[FORESTS]:
        return
    load(matrix, a, b)
    if number[SAVED] or frame[NEXT] < frame[STOP]:
        number[SAVED] = _save(matrix, state.saved, number[SAVED], a)
    merge(matrix, rule, a, b)
    frame[ROW_A], frame[ROW_B], frame[NODE_A] = a, b, node[a]
    node[a] = new
    height[new] = matrix.height[a]
    number[CODE] = code
    number[FORESTS] += 1
    number[DEPTH] += 1
    for column in (FIRST, NEXT, STOP):
        state.frame[number[DEPTH], column] = frame[STOP]
    if matrix.used[0] == 1:
        if number[FOUND] == state.roots.size:
            raise OutOfRoomError
        state.roots[number[FOUND]] = new
        number[FOUND] += 1


@hot_step
def _go_back(state: _Search, matrix: Matrix) -> None:
    number, node = state.number, state.node
    number[DEPTH] -= 1
    frame = state.frame[number[DEPTH]]
    a, b = frame[ROW_A], frame[ROW_B]
    number[CODE] -= mix(node[a]) - mix(frame[NODE_A]) - mix(node[b])
    node[a] = frame[NODE_A]
    number[SAVED] = _restore(matrix, state.saved, number[SAVED], a, b)


@step
def _save(matrix: Matrix, saved: Floats, used: int, a: int) -> int:
    """Push what merging the loaded rows will overwrite, and return the stack's new length."""
    count, columns = matrix.used[0], matrix.points.shape[1]
    for place in range(count):
        saved[used + place] = matrix.loaded[0, place]
    used += count
    for column in range(columns):
        saved[used + column] = matrix.points[a, column]
    used += columns
    saved[used], saved[used + 1] = matrix.size[a], matrix.height[a]
    return int(used + 2)


@step
def _restore(matrix: Matrix, saved: Floats, used: int, a: int, b: int) -> int:
    """Undo the last merge, which was of rows `a < b`, and return the stack's new length."""
    count, columns, live = matrix.used[0] + 1, matrix.points.shape[1], matrix.live
    matrix.size[a], matrix.height[a] = saved[used - 2], saved[used - 1]
    used -= columns + 2
    for column in range(columns):
        matrix.points[a, column] = saved[used + column]
    used -= count
    place = count - 1
    while live[place - 1] > b:
        live[place] = live[place - 1]
        place -= 1
    live[place] = b
    matrix.gone[b] = 0
    matrix.used[0] = count
    for place in range(count):
        row = live[place]
        if row != a and row != b:
            matrix.distance[cell(matrix, row, a)] = saved[used + place]
            _bound_by(matrix, row, a)
            _bound_by(matrix, row, b)
    set_bound(matrix, a, 0.0, b)  # Its distances have all changed, so it must be scanned.
    set_bound(matrix, b, matrix.bound[b], matrix.nearest[b])  # Its band has forgotten it.
    return int(used)


@hot_step
def _bound_by(matrix: Matrix, row: int, other: int) -> None:
    """Make a row's bound hold for its distance to an `other` row, if that is a later one."""
    if row < other:
        distance = matrix.distance[matrix.offset[row] + other]
        if as_bits(distance) < as_bits(matrix.bound[row]):
            set_bound(matrix, row, distance, other)
