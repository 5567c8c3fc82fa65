"""The clusters inside a clique, which a circuit holds as one event for all its trees."""

import math
from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.core.cluster_table import bit_mask
from dendrograph.engine.ties.packed.circuit import Circuit, clique_events, parts_of
from dendrograph.engine.ties.packed.members import Members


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
    width = {event: parts_of(circuit, event).size for event in clique_events(circuit).tolist()}
    # A layer is all the unions of j parts of one clique, which are equally common.
    layers = [
        (share * shares[event], event, j)
        for event, parts in width.items()
        for j, share in enumerate(together(parts).tolist())
        if 1 < j < parts
    ]
    chosen: dict[int, list[int]] = {}
    left_out: dict[int, float] = {}  # By clique: the frequency of its commonest such layer.
    for frequency, event, j in sorted(layers, key=lambda layer: -layer[0]):
        if not left_out:
            most -= math.comb(width[event], j)
        if most >= 0:
            chosen.setdefault(event, []).append(j)
        else:
            left_out.setdefault(event, max(frequency, math.ulp(0)))
    found = [members.bits(np.zeros(0, np.int64))]
    for event, bits in _part_bits(circuit, members, list(chosen)):
        found += [_unions(bits, j) for j in chosen[event]]
    by_item = np.zeros(64 * found[0].shape[1])
    for event, bits in _part_bits(circuit, members, list(left_out)):
        by_item += bit_mask(np.bitwise_or.reduce(bits)) * left_out[event]
    return np.unique(np.concatenate(found), axis=0), float(by_item.max())


def _part_bits(circuit: Circuit, members: Members, events: list[int]) -> Iterator[tuple[int, Bits]]:
    """Yield each event with a row of item bits for each of its parts."""
    if parts := [parts_of(circuit, event) for event in events]:
        bits, ends = members.bits(np.concatenate(parts)), np.cumsum([part.size for part in parts])
        yield from zip(events, np.split(bits, ends), strict=False)


def _unions(bits: Bits, j: int) -> Bits:
    """Return every union of `j` of these disjoint rows."""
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
        if word < whole.size:  # The set reaches outside the clique.
            continue
        count = 0
        for part in range(len(parts)):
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
