"""One dendrogram, or a stack of them, as plain arrays."""

from collections.abc import Sequence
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


@dataclass(frozen=True, eq=False)
class Stack:
    """Dendrograms over the same items, a row each. Past a root, `parent` is -1."""

    labels: tuple[str, ...]
    parent: Ints
    height: Floats

    @classmethod
    def empty(cls, labels: tuple[str, ...], count: int) -> "Stack":
        shape = (count, 2 * len(labels) - 1)
        return cls(labels, np.full(shape, -1, np.int32), np.zeros(shape))

    @classmethod
    def of(cls, trees: Sequence[Dendrogram]) -> "Stack":
        stack = cls.empty(trees[0].labels, len(trees))
        for row, tree in enumerate(trees):
            stack[row] = tree
        return stack

    @classmethod
    def joined(cls, stacks: Sequence["Stack"]) -> "Stack":
        parent = np.concatenate([stack.parent for stack in stacks])
        return cls(stacks[0].labels, parent, np.concatenate([stack.height for stack in stacks]))

    def __len__(self) -> int:
        return len(self.parent)

    def __getitem__(self, row: int) -> Dendrogram:
        nodes = self.parent[row].argmin() + 1
        return Dendrogram(self.labels, self.parent[row, :nodes], self.height[row, :nodes])

    def __setitem__(self, row: int, tree: Dendrogram) -> None:
        nodes = tree.parent.size
        self.parent[row, nodes:] = -1
        self.parent[row, :nodes], self.height[row, :nodes] = tree.parent, tree.height
