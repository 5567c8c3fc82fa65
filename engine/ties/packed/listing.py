"""Dendrograms out of a circuit: by rank, or at random."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, step, wide, workspace_kernel
from dendrograph.engine.core.subtrees import Dag, SubtreeTable, intern
from dendrograph.engine.ties.packed.circuit import Circuit
from dendrograph.engine.ties.streams import uniform
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT

MOST_RANKS = 2**53
_AT_RANDOM = -1
_BATCH_SUBTREES = 20_000
PARENT, FIRST_BUILT = range(2)


class Ranking(NamedTuple):
    """How many ways each gate and event has to differ in the clusters that are wanted.

    One that makes none of them has 0. A gate's `own` ranks come first, and then those of its OTHER
    gate. All these counts stop at MOST_RANKS.
    """

    gate: Ints
    own: Ints
    event: Ints


class _Walk(NamedTuple):
    """Scratch space.

    Attributes
    ----------
    chosen, pick
        By cluster: the event that makes it in this dendrogram, and which of that event's trees.
    node, built_from
        By cluster: its node in the table, and a code for that node's two children, or 0.
    tree
        By node of an event's tree: its PARENT, and the table's node for the child FIRST_BUILT.
    """

    chosen: Ints
    pick: Ints
    node: Ints
    built_from: Ints
    stack: Ints
    tree: Ints
    children: Ints
    stream: Ints


def rank(circuit: Circuit, wanted: Bools) -> Ranking:
    """Number the different ways in which dendrograms make the `wanted` clusters."""
    odd = np.maximum(2.0 * np.arange(32) - 3, 1)
    trees = np.minimum(np.cumprod(odd), MOST_RANKS).astype(np.int64)
    ways = trees[np.minimum(np.diff(circuit.start), trees.size - 1)] * wanted[circuit.cluster]
    by_gate, own = np.zeros((2, len(circuit.gate)), np.int64)
    ranking = Ranking(by_gate, own, ways)
    _count_ways(circuit, ranking)
    return ranking


@workspace_kernel
def _count_ways(circuit: Circuit, ranking: Ranking) -> None:
    for number in range(ONE + 1, ranking.gate.size):
        gate = circuit.gate[number]
        left, right = ranking.gate[gate[LEFT]], ranking.gate[gate[RIGHT]]
        trees = 0 if gate[EVENT] == NONE else ranking.event[gate[EVENT]]
        other = 0 if gate[OTHER] == NONE else ranking.gate[gate[OTHER]]
        if left or right or trees or other:
            own = min(float(max(left, 1)) * max(right, 1) * max(trees, 1), MOST_RANKS)
            ranking.own[number] = own
            ranking.gate[number] = min(own + max(other, gate[OTHER] != NONE), MOST_RANKS)


class Lister:
    """Builds subtrees of one cluster into a table, where each distinct one stands once.

    Attributes
    ----------
    batch
        How many subtrees to ask for at once.
    roots, shares
        By batch: the node of each subtree built, and the share of dendrograms that its rank covers.
    """

    def __init__(self, circuit: Circuit, ranking: Ranking, cluster: int, stream: Ints) -> None:
        self._circuit, self._ranking, self._cluster = circuit, ranking, cluster
        items, fixed, clusters = circuit.items, circuit.fixed, circuit.key.size
        self._walk = _Walk(
            chosen=np.empty(clusters, np.int64),
            pick=np.empty(clusters, np.int64),
            node=np.arange(clusters),  # Items and fixed clusters keep their numbers in the table.
            built_from=np.zeros(clusters, np.int64),
            stack=np.empty((len(circuit.gate) + 2 * items, 2), np.int64),
            tree=np.empty((2 * items, 2), np.int64),
            children=np.empty(2, np.int32),
            stream=stream,
        )
        links = circuit.start[: fixed + 1]
        self.table = SubtreeTable.of(Dag(items, links.copy(), circuit.part[: links[-1]].copy()))
        self.height = np.r_[np.zeros(items), circuit.height[:fixed]]
        self._merges = items - 1 - fixed
        self.batch = max(1, _BATCH_SUBTREES // max(1, self._merges))
        self.roots: list[Ints] = []
        self.shares: list[Floats] = []

    def add_ranks(self, first: int, stop: int) -> None:
        """Build the subtrees with these ranks."""
        self._add(len(self._circuit.gate) - 1, first, stop - first)

    def add_draws(self, gate: int, draws: int) -> None:
        """Build subtrees drawn from a gate, each dendrogram with its share."""
        self._add(gate, _AT_RANDOM, draws)

    def _add(self, gate: int, first: int, count: int) -> None:
        self.table = self.table.with_room(count * self._merges, 2 * count * self._merges)
        self.height = self.table.padded(self.height)
        roots, shares = np.empty(count, np.int64), np.empty(count)
        arrays = self._circuit, self._ranking, self._walk, self.table, self.height
        _build_many(*arrays, gate, self._cluster, first, roots, shares)
        self.roots.append(roots)
        self.shares.append(shares)


@workspace_kernel
def _build_many(
    circuit: Circuit,
    ranking: Ranking,
    walk: _Walk,
    table: SubtreeTable,
    height: Floats,
    gate: int,
    cluster: int,
    first: int,
    roots: Ints,
    shares: Floats,
) -> None:
    for i in range(roots.size):
        place = _AT_RANDOM if first == _AT_RANDOM else first + i
        shares[i] = _choose(circuit, ranking, walk, gate, place)
        roots[i] = _build(circuit, walk, table, height, cluster)


@step
def _choose(circuit: Circuit, ranking: Ranking, walk: _Walk, root: int, place: int) -> float:
    """Choose the events of the dendrogram at a `place` among a gate's, and return their share.

    A place among a gate's own ranks has three digits: LEFT's place, RIGHT's, and the event's tree.
    """
    stack, ways = walk.stack, ranking.gate
    stack[0, 0], stack[0, 1] = root, place
    depth, share = 1, 1.0
    while depth:
        depth -= 1
        number, place = stack[depth, 0], stack[depth, 1]
        while ways[number]:
            gate = circuit.gate[number]
            if gate[OTHER] != NONE:
                if place == _AT_RANDOM:
                    passed = uniform(walk.stream) >= circuit.share[number]
                else:
                    passed = place >= ranking.own[number]
                    place -= ranking.own[number] if passed else 0
                if passed:
                    share *= 1 - circuit.share[number]
                    number = gate[OTHER]
                    continue
            event, right = gate[EVENT], ways[gate[RIGHT]]
            trees = 1 if event == NONE else max(ranking.event[event], 1)
            share *= circuit.share[number] / trees
            pick = on_right = _AT_RANDOM if place == _AT_RANDOM else 0
            if place > 0 and trees > 1:
                place, pick = divmod(place, trees)
            if place > 0 and right > 1:
                place, on_right = divmod(place, right)
            if event != NONE:
                walk.chosen[circuit.cluster[event]] = event
                walk.pick[circuit.cluster[event]] = pick
            if right:
                stack[depth, 0], stack[depth, 1] = gate[RIGHT], on_right
                depth += 1
            number = gate[LEFT]
    return share


@step
def _build(circuit: Circuit, walk: _Walk, table: SubtreeTable, height: Floats, root: int) -> int:
    """Return the node of a cluster under the chosen events."""
    queue, node, settled = walk.stack, walk.node, circuit.items + circuit.fixed
    queue[0, 0] = root
    seen, found = 0, int(root >= settled)
    while seen < found:  # List the clusters to build, each before its parts.
        event = walk.chosen[index(queue[index(seen), 0])]
        for link in range(circuit.start[index(event)], circuit.start[index(event + 1)]):
            queue[index(found), 0] = part = circuit.part[index(link)]
            found += part >= settled
        seen += 1
    for place in range(found - 1, -1, -1):
        cluster = index(queue[index(place), 0])
        event = walk.chosen[cluster]
        first = circuit.start[index(event)]
        width = circuit.start[index(event + 1)] - first
        left, right = circuit.part[index(first)], circuit.part[index(first + 1)]
        pair = node[index(left)] << 32 | node[index(right)] if width == 2 else 0
        if not pair or pair != walk.built_from[cluster]:  # Neighbouring ranks differ little.
            walk.built_from[cluster] = pair
            _grow_tree(walk, width, walk.pick[cluster])
            node[cluster] = _join_parts(circuit, walk, table, height, event)
    return int(node[root])


@hot_step
def _join_parts(
    circuit: Circuit, walk: _Walk, table: SubtreeTable, height: Floats, event: int
) -> int:
    """Hang an event's parts on the tree that has been grown, and return the node of its root."""
    tree, first, built = walk.tree, circuit.start[event], 0
    for leaf in range(circuit.start[event + 1] - first):
        built, above = walk.node[circuit.part[first + leaf]], tree[2 * leaf, PARENT]
        while above >= 0 and tree[above, FIRST_BUILT] >= 0:  # The second child builds a parent.
            walk.children[0], walk.children[1] = built, tree[above, FIRST_BUILT]
            built = intern(table, walk.children, wide(0), wide(2))
            height[built] = circuit.height[event]
            above = tree[above, PARENT]
        if above >= 0:
            tree[above, FIRST_BUILT] = built
    return built


@step
def _grow_tree(walk: _Walk, leaves: int, pick: int) -> None:
    """Grow a binary tree by Rémy's algorithm (1985). Its leaves are the even nodes.

    Each new leaf forks off above one of the nodes so far. Those choices are the digits of `pick`.
    """
    tree = walk.tree
    tree[0, PARENT] = -1
    for fork in range(1, 2 * leaves - 1, 2):
        if fork == 1:
            below = 0
        elif pick == _AT_RANDOM:
            below = int(uniform(walk.stream) * fork)
        else:
            pick, below = divmod(pick, fork)
        tree[fork, PARENT] = tree[below, PARENT]
        tree[fork, FIRST_BUILT] = -1
        tree[below, PARENT] = tree[fork + 1, PARENT] = fork
