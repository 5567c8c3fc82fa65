"""The clusters inside a clique, which a circuit holds as one event for all its trees."""

import math
from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.packed.circuit import Circuit, clique_events, parts_of
from dendrograph.engine.ties.packed.members import Members

_MOST_MIXES = 5_000


def together(parts: int) -> Floats:
    """Return, for each j, the share of the trees on a clique in which j given parts are a cluster.

    It is F(j)·F(k − j + 1) / F(k). A part alone and the whole clique get 0, being events.
    """
    j = np.arange(2, parts + 1)
    share = np.cumprod((2 * j - 3) / (2 * (parts - j) + 1))[: (parts - 1) // 2]
    # j parts and k − j + 1 parts are equally often together; the far half would underflow.
    return np.concatenate([[0, 0], share, share[: (parts - 2) // 2][::-1], [0]])


def inner_clusters(
    circuit: Circuit, members: Members, shares: Floats, most: int
) -> tuple[Bits, float]:
    """List up to `most` of the commonest clusters inside cliques, given each event's share.

    Return too how much the cliques can add to the frequency of a cluster that is not listed.
    """
    layers = [
        (share * shares[event], event, j)
        for event in clique_events(circuit).tolist()
        for j, share in enumerate(together(parts_of(circuit, event).size).tolist())
        if 1 < j < parts_of(circuit, event).size
    ]
    chosen: dict[int, list[int]] = {}
    left_out: dict[int, float] = {}
    for frequency, event, j in sorted(layers, key=lambda layer: -layer[0]):
        if not left_out:
            most -= math.comb(parts_of(circuit, event).size, j)
        if most >= 0:
            chosen.setdefault(event, []).append(j)
        else:
            left_out.setdefault(event, max(frequency, 5e-324))
    found = [members.bits(np.zeros(0, np.int64))]
    for event, bits in _part_bits(circuit, members, list(chosen)):
        found += [_unions(bits, j) for j in chosen[event]]
    by_item = np.zeros(64 * found[0].shape[1])
    for event, bits in _part_bits(circuit, members, list(left_out)):
        inside = np.unpackbits(np.bitwise_or.reduce(bits).view(np.uint8), bitorder="little")
        by_item += inside * left_out[event]
    return np.unique(np.concatenate(found), axis=0), float(by_item.max())


def _part_bits(circuit: Circuit, members: Members, events: list[int]) -> Iterator[tuple[int, Bits]]:
    if parts := [parts_of(circuit, event) for event in events]:
        bits, ends = members.bits(np.concatenate(parts)), np.cumsum([part.size for part in parts])
        yield from zip(events, np.split(bits, ends), strict=False)


def _unions(bits: Bits, j: int) -> Bits:
    few = min(j, len(bits) - j)
    picks = np.fromiter(chain.from_iterable(combinations(range(len(bits)), few)), np.int64)
    unions: Bits = np.bitwise_or.reduce(bits[picks.reshape(-1, few)], axis=1)
    return unions if few == j else unions ^ np.bitwise_or.reduce(bits)


def inner_shares(
    circuit: Circuit, members: Members, sets: Bits
) -> Iterator[tuple[int, Ints, Floats]]:
    """Yield each clique, the rows of `sets` that its trees can hold, and the share that do."""
    rows = np.empty(len(sets), np.int64)
    joined = np.empty(len(sets), np.int64)
    for event, bits in _part_bits(circuit, members, clique_events(circuit).tolist()):
        found = _find_unions(bits, np.bitwise_or.reduce(bits), sets, rows, joined)
        yield event, rows[:found].copy(), together(len(bits))[joined[:found]]


@workspace_kernel
def _find_unions(parts: Bits, whole: Bits, sets: Bits, rows: Ints, joined: Ints) -> int:
    """List the sets that are unions of some but not all of two or more parts, and of how many."""
    found = 0
    for row in range(len(sets)):
        word = 0
        while word < whole.size and not sets[row, word] & ~whole[word]:
            word += 1
        count = 0
        for part in range(len(parts) if word == whole.size else 0):
            inside = outside = False
            for word in range(whole.size):
                inside |= parts[part, word] & sets[row, word] != 0
                outside |= parts[part, word] & ~sets[row, word] != 0
            if inside and outside:
                count = 0
                break
            count += inside
        if 1 < count < len(parts):
            rows[found], joined[found] = row, count
            found += 1
    return found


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
                side[kind], stride, kind = 0, stride * (mix[-1, kind] + 1), kind - 1
            if kind < 0:
                break
            side[kind], half = side[kind] + 1, half + stride
            total += trees[half] * trees[whole - half] if half < whole else 0.0
        parts = 0
        for count in mix[whole]:
            parts += count
        trees[whole] = 0.5 if parts == 1 else 0.5 * total
