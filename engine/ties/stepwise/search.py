"""Every dendrogram of a linkage that is not reducible, by search over forests.

There the order of independent merges can change the tree, so each order is tried, and a forest
that has been seen before is not followed again.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide, workspace_kernel
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.subtrees import SubtreeTable, intern
from dendrograph.engine.progress import task
from dendrograph.engine.ties.hashing import KeyTable, OutOfRoomError, mix, remembered
from dendrograph.engine.ties.linkage import Rule, level_top
from dendrograph.engine.ties.random_breaks import list_tied
from dendrograph.engine.ties.stepwise.growth import SLICE_CELLS, Growth
from dendrograph.engine.ties.stepwise.matrix import (
    Matrix,
    cell,
    closest_row,
    load,
    merge,
    set_bound,
)

DEPTH, CODE, FORESTS, FOUND, SAVED = range(5)
FIRST, NEXT, STOP, ROW_A, ROW_B, NODE_A = range(6)
_MOST_SAVED = 2**27
_MOST_PAIRS = 2**21


class _Search(NamedTuple):
    """The path from the items to the current forest.

    Attributes
    ----------
    number
        The DEPTH of the path, the CODE of its forest, the FORESTS seen, the
        dendrograms FOUND and the length of `saved` that is in use.
    frame
        By depth: the FIRST, NEXT and STOP of its tied `pairs`, and the merge that was made.
    saved
        What the merges on the path overwrote.
    """

    number: Ints
    frame: Ints
    pairs: Ints
    saved: Floats
    seen: KeyTable
    node: Ints
    roots: Ints
    pair: Ints


def search(
    labels: tuple[str, ...], matrix: Matrix, growth: Growth, rule: Rule, forests: int
) -> Collection:
    """Return every dendrogram that an agglomeration can still become.

    Raises
    ------
    OutOfRoomError
        If more than about this many `forests` lie on the way to them.
    """
    items, rows = len(labels), int(matrix.used[0])
    table = SubtreeTable.of(growth.dag())
    height = growth.height[: growth.nodes[0]]
    state = _Search(
        number=np.zeros(5, np.int64),
        frame=np.zeros((rows + 1, 6), np.int64),
        pairs=np.empty((min(rows**3, _MOST_PAIRS), 3), np.int32),
        saved=np.empty(min(rows * (rows + 4 + matrix.points.shape[1]), _MOST_SAVED)),
        seen=KeyTable.holding(min(forests, 3**rows) + rows),
        node=growth.node,
        roots=np.full(forests + rows, growth.node[0]),
        pair=np.empty(2, np.int32),
    )
    state.number[FOUND] = rows == 1
    steps = min(1 + SLICE_CELLS // rows, 20_000)
    with task("Searching the orders of tied merges"):
        while state.number[DEPTH] >= 0:
            table = table.with_room(steps, 2 * steps)
            height = np.r_[height, np.zeros(items + table.start.size - height.size)]
            _advance(state, matrix, rule, table, height, steps)
            if state.number[FORESTS] > forests + rows:
                raise OutOfRoomError
    roots, dag = np.sort(state.roots[: state.number[FOUND]]), table.dag()
    return Collection(labels, dag, roots, np.ones(roots.size), height[: items + dag.start.size - 1])


@workspace_kernel
def _advance(
    state: _Search, matrix: Matrix, rule: Rule, table: SubtreeTable, height: Floats, steps: int
) -> None:
    number, node = state.number, state.node
    for _ in range(steps):
        depth = number[DEPTH]
        frame = state.frame[depth]
        if frame[STOP] == frame[FIRST] and matrix.used[0] > 1:
            top = level_top(rule, matrix.bound[closest_row(matrix)])
            frame[STOP] = list_tied(matrix, top, state.pairs, frame[FIRST])
            if frame[STOP] < 0:
                raise OutOfRoomError
        if frame[NEXT] == frame[STOP]:
            number[DEPTH] = depth - 1 if number[SAVED] else -1
            if not number[SAVED]:
                return
            frame = state.frame[depth - 1]
            a, b = frame[ROW_A], frame[ROW_B]
            number[CODE] -= mix(node[a]) - mix(frame[NODE_A]) - mix(node[b])
            node[a], number[SAVED] = (
                frame[NODE_A],
                _restore(matrix, state.saved, number[SAVED], a, b),
            )
            continue
        a, b = wide(state.pairs[frame[NEXT], 0]), wide(state.pairs[frame[NEXT], 1])
        frame[NEXT] += 1
        state.pair[0], state.pair[1] = node[a], node[b]
        new = intern(table, state.pair, wide(0), wide(2))
        code = number[CODE] + mix(new) - mix(node[a]) - mix(node[b])
        if remembered(state.seen, code, number[FORESTS]) < number[FORESTS]:
            continue
        load(matrix, a, b)
        if number[SAVED] or frame[NEXT] < frame[STOP]:  # Otherwise nothing is left to return to.
            number[SAVED] = _save(matrix, state.saved, number[SAVED], a)
        merge(matrix, rule, a, b)
        frame[ROW_A], frame[ROW_B], frame[NODE_A] = a, b, node[a]
        node[a], height[new] = new, matrix.height[a]
        number[DEPTH], number[CODE], number[FORESTS] = depth + 1, code, number[FORESTS] + 1
        for column in (FIRST, NEXT, STOP):
            state.frame[depth + 1, column] = frame[STOP]
        if matrix.used[0] == 1:
            if number[FOUND] == state.roots.size:
                raise OutOfRoomError
            state.roots[number[FOUND]] = new
            number[FOUND] += 1


@step
def _save(matrix: Matrix, saved: Floats, used: int, a: int) -> int:
    """Push what merging the loaded rows will overwrite."""
    count, columns = matrix.used[0], matrix.points.shape[1]
    if used + 2 * count + columns + 2 > saved.size:
        raise OutOfRoomError
    for place in range(count):
        saved[used + place] = matrix.loaded[0, place]
        saved[used + count + place] = matrix.bound[matrix.live[place]]
    used += 2 * count
    for column in range(columns):
        saved[used + column] = matrix.points[a, column]
    saved[used + columns], saved[used + columns + 1] = matrix.size[a], matrix.height[a]
    return int(used + columns + 2)


@step
def _restore(matrix: Matrix, saved: Floats, used: int, a: int, b: int) -> int:
    """Undo the last merge, which was of rows `a` and `b`."""
    count, columns, live = matrix.used[0] + 1, matrix.points.shape[1], matrix.live
    matrix.size[a], matrix.height[a] = saved[used - 2], saved[used - 1]
    used -= columns + 2
    for column in range(columns):
        matrix.points[a, column] = saved[used + column]
    used -= 2 * count
    place = count - 1
    while live[place - 1] > b:
        live[place], place = live[place - 1], place - 1
    live[place], matrix.gone[b], matrix.used[0] = b, 0, count
    for place in range(count):
        row = live[place]
        set_bound(matrix, row, saved[used + count + place], matrix.nearest[row])
        if row != a and row != b:
            matrix.distance[cell(matrix, row, a)] = saved[used + place]
    return int(used)
