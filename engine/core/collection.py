"""A collection: weighted dendrograms over the same items, sharing their subtrees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.cluster_table import ClusterTable, item_keys
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import heights, preorder, sum_down, sum_up
from dendrograph.engine.core.regions import Regions, find_regions
from dendrograph.engine.core.subtrees import Dag, SubtreeTable
from dendrograph.engine.identity import KEY_MODULUS, item_digest, subtree_digest


@dataclass(frozen=True, eq=False)
class Instance:
    """One imported tree, replicate or condition: a dendrogram with its own branch lengths.

    Attributes
    ----------
    root
        Its dendrogram's place in `Collection.roots`.
    lengths
        The branch above each node, in the order of `Collection.preorder`; NaN where unknown.
    details
        Further properties of its `Instance` node, such as `condition`.
    """

    root: int
    name: str
    lengths: Floats
    details: Mapping[str, str | float] = field(default_factory=dict)

    @property
    def weight(self) -> float:
        return float(self.details.get("weight", 1))


@dataclass(frozen=True, eq=False)
class Collection:
    """Dendrograms as a hash-consed DAG. Arrays "by node" cover items, then subtrees.

    Attributes
    ----------
    labels
        The items: canonical, distinct and sorted.
    dag
        Each distinct subtree once. Every one lies under some root.
    roots, weights
        The node of each distinct dendrogram, and its positive weight.
    height
        By node: the height that ties fix, or else the weighted mean; NaN where unknown.
    sample
        Whether the dendrograms are random draws from a larger collection. `weights` then counts
        the draws, and frequencies are estimates.
    rooted, root_item, outgroup
        An unrooted collection is held rooted at `root_item`. `outgroup` says that the user chose
        it, which makes the contrasts other than `f_s` meaningful.
    """

    labels: tuple[str, ...]
    dag: Dag
    roots: Ints
    weights: Floats
    height: Floats
    instances: Sequence[Instance] = ()
    sample: bool = False
    rooted: bool = True
    root_item: str | None = None
    outgroup: bool = False

    @property
    def subtrees(self) -> int:
        return self.dag.start.size - 1

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    @property
    def has_clock(self) -> bool:
        """Whether heights mean something: false if the instances' items do not line up."""
        spread, top = np.ptp(self.height[: self.dag.items]), self.height[self.roots].max()
        return not (self.instances and spread > 1e-6 * top)

    @cached_property
    def size(self) -> Ints:
        """By node: its number of items."""
        return self._summed(np.ones((self.dag.items, 1), np.int64), 0)[:, 0]

    @cached_property
    def nodes(self) -> Ints:
        """By node: its number of subtrees, itself included."""
        return self._summed(np.zeros((self.dag.items, 1), np.int64), 1)[:, 0]

    @cached_property
    def keys(self) -> Ints:
        """By node: the two sums that make its cluster's id."""
        return self._summed(item_keys(self.labels), 0) & (KEY_MODULUS - 1)

    @cached_property
    def count(self) -> Floats:
        """By node: the summed weight of the dendrograms that hold it."""
        return self._held(self.weights)

    @cached_property
    def digests(self) -> list[bytes]:
        """By node: its identity."""
        digests = [item_digest(label) for label in self.labels]
        child = self.dag.child.tolist()
        for begin, end in pairwise(self.dag.start.tolist()):
            digests.append(subtree_digest([digests[node] for node in child[begin:end]]))
        return digests

    @cached_property
    def cluster(self) -> Ints:
        """By subtree: its cluster's row in `clusters`."""
        slot = np.full(2 << self.subtrees.bit_length(), -1, np.int32)
        return _numbered(self.keys[self.dag.items :], slot)

    @cached_property
    def certain(self) -> Bools:
        """By row of `clusters`: whether every one of these dendrograms holds it."""
        holders = self._held(np.ones(self.roots.size))[self.dag.items :]
        certain: Bools = np.bincount(self.cluster, holders) == self.roots.size
        return certain

    @cached_property
    def regions(self) -> Regions:
        """The subtrees under each certain cluster."""
        certain = np.r_[np.zeros(self.dag.items, np.bool_), self.certain[self.cluster]]
        return find_regions(self.dag, int(self.roots[0]), certain)

    @cached_property
    def table(self) -> SubtreeTable:
        """The subtrees, indexed by their children."""
        return SubtreeTable.of(self.dag)

    @cached_property
    def clusters(self) -> ClusterTable:
        """Every cluster with its `f_s` among these dendrograms, without intervals."""
        items, rows, certain = self.dag.items, self.certain.size, self.certain
        frequency = np.bincount(self.cluster, self.count[items:]) / self.total
        unknown = np.full(rows, np.nan)
        lowest, highest = unknown.copy(), unknown.copy()
        np.fmin.at(lowest, self.cluster, self.height[items:])
        np.fmax.at(highest, self.cluster, self.height[items:])
        bits = _member_bits(self.dag, self.cluster, rows)
        frequency[certain] = 1
        return ClusterTable(
            self.labels, bits, frequency, unknown, unknown, certain, lowest, highest
        )

    def preorder(self, root: int) -> tuple[Ints, Ints]:
        """Return the nodes of dendrogram `root` in pre-order with children sorted by identity.

        The second array gives each one's parent's place in that order.
        """
        return preorder(self._by_identity, int(self.roots[root]))

    def dendrogram(self, which: int | Instance) -> Dendrogram:
        """Return an instance, or the dendrogram at a place in `roots`.

        That one has the heights of its first instance, if any: mean heights need not fit together.
        """
        if not isinstance(which, Instance):
            which = self._first_instances.get(which, which)
        if isinstance(which, Instance):
            node, above = self.preorder(which.root)
            height = heights(above, which.lengths)
        else:
            node, above = preorder(self.dag, int(self.roots[which]))
            height = self.height[node]
        order = np.argsort(node)
        place = np.argsort(order)
        parent = np.where(above < 0, -1, place[above])[order].astype(np.int32)
        return Dendrogram(self.labels, parent, height[order], self.rooted)

    @cached_property
    def _first_instances(self) -> dict[int, Instance]:
        return {instance.root: instance for instance in reversed(self.instances)}

    @cached_property
    def _by_identity(self) -> Dag:
        rank = np.argsort(np.argsort(np.array(self.digests, "S16")))
        owner = np.repeat(np.arange(self.subtrees), np.diff(self.dag.start))
        return self.dag._replace(child=self.dag.child[np.lexsort((rank[self.dag.child], owner))])

    def _summed(self, of_items: Ints, own: int) -> Ints:
        """By node: the sum of a row for each item under it, and of `own` for each subtree."""
        of_subtrees = np.full((self.subtrees, of_items.shape[1]), own, np.int64)
        return sum_up(self.dag, np.concatenate([of_items, of_subtrees]))

    def _held(self, weights: Floats) -> Floats:
        """By node: the sum of the `weights` of the dendrograms that hold it."""
        value = np.zeros(self.dag.items + self.subtrees)
        value[self.roots] = weights
        return sum_down(self.dag, value)


def distinct_roots(nodes: Ints, weights: Floats | None = None) -> tuple[Ints, Floats, Ints]:
    """Return the distinct `nodes`, their summed weights, and each node's place among them."""
    roots, places = np.unique(nodes, return_inverse=True)
    return roots, np.bincount(places, weights).astype(np.float64), places


@kernel
def _numbered(keys: Ints, slot: Ints) -> Ints:
    """Number the distinct rows of two random `keys` in order of first use. `slot` starts at -1."""
    number = np.empty(len(keys), np.int64)
    distinct = 0
    for row in range(len(keys)):
        place = keys[row, 0] & (slot.size - 1)
        while slot[place] >= 0 and (
            keys[slot[place], 0] != keys[row, 0] or keys[slot[place], 1] != keys[row, 1]
        ):
            place = (place + 1) & (slot.size - 1)
        if slot[place] < 0:
            slot[place], number[row] = row, distinct
            distinct += 1
        else:
            number[row] = number[slot[place]]
    return number


@kernel
def _member_bits(dag: Dag, cluster: Ints, rows: int) -> Bits:
    bits = np.zeros((rows, (dag.items + 63) // 64), np.uint64)
    done = np.zeros(rows, np.bool_)
    for subtree in range(cluster.size):
        row = cluster[subtree]
        if not done[row]:
            done[row] = True
            for link in range(dag.start[subtree], dag.start[subtree + 1]):
                node = dag.child[link]
                if node < dag.items:
                    bits[row, node >> 6] |= np.uint64(1) << np.uint64(node & 63)
                else:
                    for word in range(bits.shape[1]):
                        bits[row, word] |= bits[cluster[node - dag.items], word]
    return bits
