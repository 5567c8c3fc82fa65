"""Clusters as stretches of a drawing's order of items, which is far shorter than their members."""

import numpy as np

from dendrograph.engine.arrays import Bits, Ints

MOST_CLUSTERS = 20_000
MOST_ENDS = 600_000


def spans_of(bits: Bits, order: Ints, wanted: Ints) -> dict[int, list[int]]:
    """Return where the stretches of each `wanted` row begin and end, until the budget is spent."""
    spans, spent = {}, 0
    inside = np.zeros(order.size + 2, np.uint8)
    for row in wanted[: max(MOST_CLUSTERS, 2 * order.size)].tolist():
        inside[1:-1] = np.unpackbits(bits[row].view(np.uint8), bitorder="little")[order]
        spans[row] = np.flatnonzero(inside[1:] != inside[:-1]).tolist()
        spent += len(spans[row])
        if spent > MOST_ENDS:
            break
    return spans
