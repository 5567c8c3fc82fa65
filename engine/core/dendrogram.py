"""One dendrogram as plain arrays."""

from dataclasses import dataclass

import numpy as np

from dendrograph.engine.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """An unordered tree over labelled items.

    Attributes
    ----------
    labels
        The items, sorted. Node `i` below `len(labels)` is item `i`.
    parent
        Each node's parent, with `u < parent[u]`. The root is last, and its parent is -1. Every
        node past the items has two or more children.
    height
        Each node's height, items included; NaN where it is unknown. A parent may be lower than
        its child, as under centroid linkage.
    rooted
        If false, the root only holds the tree, and the clusters stand for splits.
    """

    labels: tuple[str, ...]
    parent: Ints
    height: Floats
    rooted: bool = True

    @property
    def lengths(self) -> Floats:
        """The branch above each node; NaN for the root."""
        with np.errstate(invalid="ignore"):  # Under d∞*, heights may be infinite.
            return np.append(self.height[self.parent[:-1]] - self.height[:-1], np.nan)
