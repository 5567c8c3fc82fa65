"""Proof that a cluster is in every dendrogram, for runs whose dendrograms are only estimated."""

import numpy as np

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.compiled import step, workspace_kernel
from dendrograph.engine.core.cluster_table import bit_mask
from dendrograph.engine.core.folds import least_up
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.linkage import SINGLE, WARD, Rule, level_top
from dendrograph.engine.ties.packed.circuit import Circuit
from dendrograph.engine.ties.sweep.clusters import cell


def proven(core: Core, circuit: Circuit, clusters: Ints, bits: Bits, height: Floats) -> Bools:
    """Tell which clusters must be whole before anything else can reach them.

    Under a reducible linkage, nothing inside a union of the core's roots gets nearer to the
    outside than the nearest two roots are, and no merge inside it is higher than its diameter.
    """
    certain = np.empty(clusters.size, np.bool_)
    if core.rule.linkage == SINGLE:  # There is one world, so the heights say it all.
        absorbed = np.full(circuit.key.size, np.inf)
        np.minimum.at(absorbed, circuit.part, np.repeat(circuit.height, np.diff(circuit.start)))
        _on_other_levels(core.rule, height, absorbed[clusters], certain)
        return certain
    one_item = least_up(core.forced, np.arange(core.forced.items))[core.roots]
    for row, members in enumerate(bits):
        inside = bit_mask(members)[one_item]
        certain[row] = _is_isolated(core.rule, core.triangle, core.size, inside)
    return certain


@workspace_kernel
def _on_other_levels(rule: Rule, lower: Floats, upper: Floats, apart: Bools) -> None:
    for i in range(apart.size):
        apart[i] = upper[i] > level_top(rule, lower[i])


@workspace_kernel
def _is_isolated(rule: Rule, triangle: Floats, size: Floats, inside: Bools) -> bool:
    """Tell whether the highest merge that the rows `inside` can make is below any way out."""
    items, within, outward = _items(size, inside), 0.0, np.inf
    for a in range(size.size):
        for b in range(size.size if inside[a] else 0):
            if not inside[b]:
                outward = min(outward, triangle[cell(a, b)])
            elif b < a and rule.linkage == WARD:  # The squared heights inside add up to this.
                within += (size[a] + size[b]) / items * triangle[cell(a, b)]
            elif b < a:
                within = max(within, triangle[cell(a, b)])
        if level_top(rule, within) >= outward:
            return False
    return True


@step
def _items(size: Floats, inside: Bools) -> float:
    items = 0.0
    for row in range(size.size):
        items += size[row] * inside[row]
    return items
