"""A quick agglomeration for the many replicates that have no ties."""

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, workspace_kernel
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.stepwise.chains import (
    DONE,
    LIVE,
    Chains,
    admit,
    follow,
    free_row,
    open_places,
)
from dendrograph.engine.ties.stepwise.growth import Growth, replant
from dendrograph.engine.ties.stepwise.matrix import row_offsets

MAX_ITEMS = 1_500


def fill_untied(trees: Stack, distances: Floats, rule: Rule) -> Bools:
    """Fill in each tree that is the only one of its row of `distances`, and tell which those are.

    Their nodes are not in merge order.
    """
    items, untied = len(trees.labels), np.zeros(len(trees), np.bool_)
    if items <= MAX_ITEMS and rule.reducible:
        chains, offset = Chains.holding(np.empty((0, items))), row_offsets(items)
        spare = Growth.holding(items)
        _grow_each(distances, offset, rule, chains, spare, trees.parent, trees.height, untied)
    return untied


@workspace_kernel
def _grow_each(
    distances: Floats,
    offset: Ints,
    rule: Rule,
    chains: Chains,
    spare: Growth,
    parent: Ints,
    height: Floats,
    untied: Bools,
) -> None:
    for tree in range(untied.size):
        growth = Growth(spare.nodes, parent[tree], height[tree], spare.node)
        replant(growth)
        open_places(chains)
        while True:
            place = follow(chains, rule, growth)
            if place < 0:
                break
            _look_up(distances[tree], offset, chains, chains.item[place])
            admit(chains, rule, place)
        untied[tree] = place == DONE


@hot_step
def _look_up(distances: Floats, offset: Ints, chains: Chains, item: int) -> None:
    row = chains.distance[free_row(chains) :]
    for place in range(chains.used[LIVE]):
        other = chains.item[place]
        row[place] = distances[index(max(offset[index(min(item, other))] + max(item, other), 0))]
