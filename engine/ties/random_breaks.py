"""One agglomeration that breaks each tie fairly: every pair at the minimum is equally likely."""

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.compiled import step, wide, workspace_kernel
from dendrograph.engine.ties.linkage import Rule, level_top
from dendrograph.engine.ties.stepwise.growth import SLICE_CELLS, Growth, record
from dendrograph.engine.ties.stepwise.matrix import (
    Matrix,
    cell,
    closest_row,
    load,
    merge,
    next_within,
)
from dendrograph.engine.ties.streams import uniform


def finish_at_random(
    matrix: Matrix, growth: Growth, rule: Rule, stream: Ints, logged: int = 0
) -> Ints:
    """Make all the remaining merges.

    Return the first `logged` of the pairs that opened a level together with another: their two
    nodes, and the node that was made next.
    """
    pairs = np.empty((4 * matrix.live.size, 3), np.int32)
    log = np.zeros((logged + 1, 3), np.int64)  # The last row holds the length.
    while matrix.used[0] > 1:
        if not merge_at_random(matrix, rule, growth, pairs, stream, log):
            pairs = np.empty((4 * len(pairs), 3), np.int32)
    return log[: log[-1, 0]]


@step
def list_tied(matrix: Matrix, top: float, pairs: Ints, listed: int) -> int:
    """Append each pair of rows within `top`; return the new length, or -1 if they do not fit."""
    for place in range(matrix.used[0]):
        a = b = matrix.live[place]
        while matrix.bound[a] <= top:
            b = next_within(matrix, a, b, top)
            if b < 0:
                break
            if listed == len(pairs):
                return -1
            pairs[listed, 0], pairs[listed, 1] = a, b
            listed += 1
    return listed


@workspace_kernel
def merge_at_random(
    matrix: Matrix, rule: Rule, growth: Growth, pairs: Ints, stream: Ints, log: Ints
) -> bool:
    """Make a slice of merges; return False if `pairs` is too short.

    A level's pairs are listed once, as two rows and the number of nodes at the time. One whose rows
    have changed since is thrown away when it is drawn.
    """
    stop = max(1, matrix.used[0] - 1 - SLICE_CELLS // matrix.used[0])
    listed, level, top = 0, 0.0, 0.0
    while matrix.used[0] > stop:
        if not listed:
            level = matrix.bound[closest_row(matrix)]
            top = level_top(rule, level)
            listed = list_tied(matrix, top, pairs, listed)
            if listed < 0:
                return False
            for i in range(listed):
                pairs[i, 2] = growth.nodes[0]
                if listed > 1:
                    _log_pair(log, growth, pairs[i, 0], pairs[i, 1])
        drawn = int(uniform(stream) * listed)
        a, b, nodes_then = wide(pairs[drawn, 0]), wide(pairs[drawn, 1]), pairs[drawn, 2]
        listed -= 1
        for i in range(3):
            pairs[drawn, i] = pairs[listed, i]
        if matrix.gone[a] or matrix.gone[b] or max(growth.node[a], growth.node[b]) >= nodes_then:
            continue
        load(matrix, a, b)
        nearest = merge(matrix, rule, a, b)
        record(growth, a, b, matrix.height[a])
        if listed + matrix.used[0] > len(pairs):
            return False
        if level_top(rule, nearest) < level:  # The linkage is not reducible: a lower level opens.
            listed = 0
        elif nearest <= top:
            for row in matrix.live[: matrix.used[0]]:
                if row != a and matrix.distance[cell(matrix, row, a)] <= top:
                    pairs[listed, 0], pairs[listed, 1] = min(row, a), max(row, a)
                    pairs[listed, 2] = growth.nodes[0]
                    listed += 1
    return True


@step
def _log_pair(log: Ints, growth: Growth, a: int, b: int) -> None:
    length = log[-1, 0]
    if length < len(log) - 1:
        log[length, 0], log[length, 1] = growth.node[a], growth.node[b]
        log[length, 2] = growth.nodes[0]
        log[-1, 0] += 1
