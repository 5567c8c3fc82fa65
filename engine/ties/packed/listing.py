"""Dendrograms out of a circuit: by rank, or at random."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import index, step, wide, workspace_kernel
from dendrograph.engine.core.subtrees import Dag, SubtreeTable, intern
from dendrograph.engine.ties.hashing import uniform
from dendrograph.engine.ties.packed.circuit import Circuit
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT

MOST_RANKS = 2**53
_AT_RANDOM = -1
_BATCH_SUBTREES = 20_000
CHOSEN, PICK, NODE, PAIR = range(4)


class Ranking(NamedTuple):
    """How many ways each gate and event has to differ in the clusters that are wanted.

    A gate that makes none of them has 0. Counts stop at MOST_RANKS.
    """

    gate: Ints
    event: Ints


class _Walk(NamedTuple):
    """Scratch space.

    By cluster: the CHOSEN event, the PICK among a clique's trees, the NODE in the table, and a
    negative code for the PAIR of nodes that it was last built from. `tree` has, for each node of a
    clique's tree, its parent and the first of its children to be built.
    """

    by_cluster: Ints
    stack: Ints
    tree: Ints
    pair: Ints
    stream: Ints


def rank(circuit: Circuit, wanted: Bools) -> Ranking:
    """Number the different ways in which dendrograms make the `wanted` clusters."""
    odd = np.maximum(2.0 * np.arange(32) - 3, 1)
    trees = np.minimum(np.cumprod(odd), MOST_RANKS).astype(np.int64)
    ways = trees[np.minimum(np.diff(circuit.start), trees.size - 1)] * wanted[circuit.cluster]
    ranking = Ranking(np.zeros(len(circuit.gate), np.int64), ways)
    _count_ways(circuit, ranking)
    return ranking


@workspace_kernel
def _count_ways(circuit: Circuit, ranking: Ranking) -> None:
    for number in range(ONE + 1, ranking.gate.size):
        gate = circuit.gate[number]
        left, right = ranking.gate[gate[LEFT]], ranking.gate[gate[RIGHT]]
        own = 0 if gate[EVENT] == NONE else ranking.event[gate[EVENT]]
        other = 0 if gate[OTHER] == NONE else ranking.gate[gate[OTHER]]
        if left or right or own or other:
            ways = float(max(left, 1)) * max(right, 1) * max(own, 1)
            ranking.gate[number] = min(ways + max(other, gate[OTHER] != NONE), MOST_RANKS)


class Lister:
    """Builds subtrees of one cluster into a table, where each distinct one stands once.

    Attributes
    ----------
    roots, shares
        By batch: the node of each subtree built, and the share of dendrograms that its rank covers.
    """

    def __init__(self, circuit: Circuit, ranking: Ranking, cluster: int, stream: Ints) -> None:
        self._circuit, self._ranking, self._cluster = circuit, ranking, cluster
        items, fixed = circuit.items, circuit.fixed
        self._walk = _Walk(
            np.tile(np.arange(circuit.key.size), (4, 1)),
            np.empty((len(circuit.gate) + 2 * items, 2), np.int64),
            np.empty((2 * items, 2), np.int64),
            np.empty(2, np.int32),
            stream,
        )
        links = circuit.start[: fixed + 1]
        self.table = SubtreeTable.of(Dag(items, links.copy(), circuit.part[: links[-1]].copy()))
        self.height = np.r_[np.zeros(items), circuit.height[:fixed]]
        self.batch = max(1, _BATCH_SUBTREES // max(1, items - 1 - fixed))
        self._merges = items - 1 - fixed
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
        room = self.table.items + self.table.start.size
        if self.height.size < room:
            self.height = np.r_[self.height, np.empty(room - self.height.size)]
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
        shares[i] = _choose(circuit, ranking, walk, gate, first + i if first >= 0 else first)
        roots[i] = _build(circuit, walk, table, height, cluster)


@step
def _choose(circuit: Circuit, ranking: Ranking, walk: _Walk, root: int, place: int) -> float:
    """Choose the events of the dendrogram at a `place` among a gate's, and return their share."""
    stack, ways, depth, share = walk.stack, ranking.gate, 1, 1.0
    stack[0, 0], stack[0, 1] = root, place
    while depth:
        depth -= 1
        number, place = stack[depth, 0], stack[depth, 1]
        while number != NONE and ways[number]:
            gate = circuit.gate[number]
            right, event = max(ways[gate[RIGHT]], 1), gate[EVENT]
            trees = 1 if event == NONE else max(ranking.event[event], 1)
            if gate[OTHER] != NONE:
                own = max(ways[gate[LEFT]], 1) * right * trees
                if place >= own if place >= 0 else uniform(walk.stream) >= circuit.share[number]:
                    share *= 1 - circuit.share[number]
                    number, place = gate[OTHER], place - own if place >= 0 else place
                    continue
            share *= circuit.share[number] / trees
            pick = on_right = min(place, 0)
            if place > 0 and trees > 1:
                place, pick = divmod(place, trees)
            if place > 0 and right > 1:
                place, on_right = divmod(place, right)
            if event != NONE:
                cluster = circuit.cluster[event]
                walk.by_cluster[CHOSEN, cluster], walk.by_cluster[PICK, cluster] = event, pick
            if ways[gate[RIGHT]]:
                stack[depth, 0], stack[depth, 1] = gate[RIGHT], on_right
                depth += 1
            number = gate[LEFT]
    return share


@step
def _build(circuit: Circuit, walk: _Walk, table: SubtreeTable, height: Floats, root: int) -> int:
    """Return the node of a cluster under the chosen events. A fixed cluster is its own node."""
    order, node, settled = walk.stack, walk.by_cluster[NODE], circuit.items + circuit.fixed
    order[0, 0], seen, found = root, 0, int(root >= settled)
    while seen < found:
        event = walk.by_cluster[CHOSEN, index(order[index(seen), 0])]
        for link in range(circuit.start[index(event)], circuit.start[index(event + 1)]):
            order[index(found), 0] = part = circuit.part[index(link)]
            found += part >= settled
        seen += 1
    for place in range(found - 1, -1, -1):
        cluster = index(order[index(place), 0])
        event = walk.by_cluster[CHOSEN, cluster]
        first = circuit.start[index(event)]
        width = circuit.start[index(event + 1)] - first
        left, right = circuit.part[index(first)], circuit.part[index(first + 1)]
        pair = ~(node[index(left)] << 32 | node[index(right)]) if width == 2 else 0
        if pair and pair == walk.by_cluster[PAIR, cluster]:  # Neighbouring ranks differ little.
            continue
        walk.by_cluster[PAIR, cluster] = pair
        _grow_tree(walk, width, walk.by_cluster[PICK, cluster])
        for leaf in range(width):  # The second child to reach a parent builds it.
            built, above = node[circuit.part[first + leaf]], walk.tree[2 * leaf, 0]
            while above >= 0 and walk.tree[above, 1] >= 0:
                walk.pair[0], walk.pair[1] = built, walk.tree[above, 1]
                built = intern(table, walk.pair, wide(0), wide(2))
                height[built], above = circuit.height[event], walk.tree[above, 0]
            if above >= 0:
                walk.tree[above, 1] = built
            node[cluster] = built
    return int(node[root])


@step
def _grow_tree(walk: _Walk, leaves: int, pick: int) -> None:
    """Grow a binary tree by Rémy's algorithm (1985). Its leaves are the even nodes."""
    tree = walk.tree
    tree[0, 0] = -1
    for fork in range(1, 2 * leaves - 1, 2):
        below = 0
        if fork > 1:
            pick, below = (
                divmod(pick, fork) if pick >= 0 else (pick, int(uniform(walk.stream) * fork))
            )
        tree[fork, 0], tree[fork, 1] = tree[below, 0], -1
        tree[below, 0] = tree[fork + 1, 0] = fork
