"""Forced merges straight from a table of few columns, whose distances are cheap to measure.

A matrix is made only for what ties leave unmerged.
"""

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import hot_step, workspace_kernel
from dendrograph.engine.progress import task
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.stepwise.chains import (
    DONE,
    LIVE,
    TIED,
    Chains,
    admit,
    follow,
    free_row,
    hand_over,
    open_places,
    set_aside,
)
from dendrograph.engine.ties.stepwise.growth import SLICE_CELLS, Growth, merge_identical
from dendrograph.engine.ties.stepwise.matrix import Matrix, new_matrix, open_rows
from dendrograph.loaders.tables import pair_sums as sums
from dendrograph.loaders.tables.metrics import (
    COMPILED,
    condensed,
    normalised,
    sizes_of,
    taking_room,
)

_VANISHING = 1e-300  # Squares below this are for the matrix to judge.

_Metric = tuple[int, int, float]  # The term, the ending and the size, as `pair_sums` has them.


def chained(points: Floats, metric: str, rule: Rule) -> tuple[Matrix, Growth, Ints]:
    """As `begin`, for points that `is_narrow` admits, with most forced merges made too."""
    rows = normalised(points, metric)
    items, columns = rows.shape
    by_column = np.zeros((-(-columns // sums.DEPTH) * sums.DEPTH, items))
    by_column[:columns] = rows.T
    with taking_room(items):
        chains, growth = Chains.holding(by_column, _VANISHING + rule.noise), Growth.holding(items)
    open_places(chains)
    _merge_most(chains, rule, growth, (*COMPILED[metric], float(sizes_of(rows, metric)[0])))
    places = np.argsort(chains.item[: chains.used[LIVE]])
    left = chains.item[places]
    matrix = new_matrix(condensed(points[left], metric), left.size, rule)
    hand_over(chains, places, matrix)
    growth = growth._replace(node=growth.node[places])
    matrix.size[:], matrix.height[:] = chains.size[places], growth.height[growth.node]
    open_rows(matrix)
    first, first_row = np.arange(items), np.empty(left.size, np.int64)
    merge_identical(matrix, rule, growth, first_row)
    first[left] = left[first_row]
    return matrix, growth, first


def _merge_most(chains: Chains, rule: Rule, growth: Growth, metric: _Metric) -> None:
    """Follow the chains to their end, or until ties hold up far more clusters than merge."""
    live = items = chains.item.size
    with task("Clustering", items) as advance:
        while _merge_some(chains, rule, growth, metric):
            advance(live - int(chains.used[LIVE]))
            live = int(chains.used[LIVE])
            if chains.aside[:live].sum() > 2 * (items - live):
                break


@workspace_kernel
def _merge_some(chains: Chains, rule: Rule, growth: Growth, metric: _Metric) -> bool:
    """Measure a slice of the items, and tell whether more merges may remain."""
    for _ in range(1 + SLICE_CELLS // chains.used[LIVE]):
        place = follow(chains, rule, growth)
        if place == DONE or (place == TIED and not set_aside(chains)):
            return False
        if place >= 0:
            _measure(chains, place, metric)
            admit(chains, rule, place)
    return True


@hot_step
def _measure(chains: Chains, place: int, metric: _Metric) -> None:
    """Add the terms in column order, as `condensed` does, so that both give the same bits."""
    term, ending, size = metric
    points, row = chains.carried, chains.distance[free_row(chains) :]
    for k in range(0, len(points), sums.DEPTH):
        w, x, y, z = points[k], points[k + 1], points[k + 2], points[k + 3]
        own = w[place], x[place], y[place], z[place]
        for j in range(chains.used[LIVE]):
            row[j] = sums.added(term, row[j] if k else 0.0, own, (w[j], x[j], y[j], z[j]))
    for j in range(chains.used[LIVE]):
        row[j] = sums.ended(ending, row[j], size, size)
