"""How near the trees of a clique come to a given set of items, without listing them."""

import math

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import workspace_kernel

_MOST_MIXES = 5_000


class Mixes:
    """The clusters inside one clique, by how many parts of each kind they take.

    Parts are of one kind if they have as many items, and as many of them in a given set.

    Attributes
    ----------
    jaccard
        By mix: the Jaccard index with that set; 0 for a part alone. None if there are too many.
    """

    def __init__(self, shared: Ints, size: Ints, wanted: int) -> None:
        kinds, counts = np.unique(np.c_[shared, size], axis=0, return_counts=True)
        self.jaccard: Floats | None = None
        if math.prod((counts + 1).tolist()) <= _MOST_MIXES:
            self._mix = np.ascontiguousarray(
                np.indices((counts + 1).tolist()).reshape(counts.size, -1).T
            )
            inside, items = (self._mix @ kinds).T
            self.jaccard = inside / (items + wanted - inside) * (self._mix.sum(axis=1) > 1)
            self._every = self._trees(np.inf)

    def share_below(self, threshold: float) -> float:
        """Return the share of the clique's trees whose clusters all fall short of `threshold`."""
        return self._trees(threshold) / self._every

    def _trees(self, threshold: float) -> float:
        assert self.jaccard is not None
        trees = (self.jaccard < threshold).astype(np.float64)
        _count_trees(self._mix, np.zeros(self._mix.shape[1], np.int64), trees)
        return float(trees[-1])


@workspace_kernel
def _count_trees(mix: Ints, side: Ints, trees: Floats) -> None:
    """Turn 1 for each mix that is allowed into its trees, as an exponential generating function.

    A part counts one half, which keeps the values near 1.
    """
    for whole in range(1, trees.size):
        total, half = 0.0, 0
        while trees[whole]:  # `side` counts through the mixes within `whole`; `half` is its row.
            kind, stride = side.size - 1, 1
            while kind >= 0 and side[kind] == mix[whole, kind]:
                half -= side[kind] * stride
                side[kind] = 0
                stride *= mix[-1, kind] + 1
                kind -= 1
            if kind < 0:
                break
            side[kind] += 1
            half += stride
            total += trees[half] * trees[whole - half] if half < whole else 0.0
        parts = 0
        for count in mix[whole]:
            parts += count
        trees[whole] = 0.5 if parts == 1 else 0.5 * total
