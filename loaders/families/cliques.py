"""The cliques of a reduction: their diameters, and their graph."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.errors import LimitError
from dendrograph.engine.families.reduction import Reduction
from dendrograph.loaders.families.boxes import Boxes, measure, put

MOST_EDGES = 5_000_000


def diameters(points: Floats, weights: Floats, clique: Ints) -> Floats:
    """Return the greatest d∞* between two members of each clique."""
    boxes = Boxes.empty(len(points), weights)
    return _diameters(boxes, points[np.argsort(clique)], np.bincount(clique))


def clique_graph(
    labels: Sequence[str], reduction: Reduction, levels: Mapping[str, Sequence[str]]
) -> Any:
    """Return a networkx graph that joins the items of each clique."""
    import networkx

    edges = int(reduction.sizes @ (reduction.sizes - 1)) // 2
    if edges > MOST_EDGES:
        raise LimitError(
            f"The clique graph at τ = {reduction.tau:g} has {edges:,} edges, and the limit is "
            f"{MOST_EDGES:,}. Take a smaller τ, or read the cliques as a table."
        )
    graph = networkx.Graph(tau=reduction.tau)
    for item, clique in enumerate(reduction.clique.tolist()):
        own = {parameter: values[item] for parameter, values in levels.items()}
        graph.add_nodes_from([(labels[item], own | {"clique": clique})])
    for members in reduction.members:
        graph.add_edges_from(combinations([labels[item] for item in members], 2))
    return graph


@kernel
def _diameters(boxes: Boxes, points: Floats, sizes: Ints) -> Floats:
    """Take the points clique by clique."""
    diameter = np.zeros(sizes.size)
    rank, first = boxes.rank, 0
    for clique in range(sizes.size):
        greatest = 0
        for slot in range(sizes[clique]):
            for outcome in range(points.shape[1]):
                put(boxes, slot, outcome, points[first + slot, outcome])
            measure(boxes, slot)
            for other in range(slot):
                greatest = max(greatest, rank[other])
        rank[0] = greatest
        diameter[clique] = boxes.distance[0]
        first += sizes[clique]
    return diameter
