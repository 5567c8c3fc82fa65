"""Finding the next level, and the patches of clusters that its tied pairs connect."""

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.compiled import prefetch, step, wide
from dendrograph.engine.ties.sweep.clusters import HELD, PATCH, ROW, Clusters, cell
from dendrograph.engine.ties.sweep.worlds import SETTLED, Worlds

_AHEAD = 16


@step
def _worlds_of(clusters: Clusters, worlds: Worlds, slot: int, found: Ints) -> int:
    """List the worlds of its block that have a slot, and count them; none if it is settled."""
    row, count = clusters.fact[ROW, slot], 0
    owner, block = worlds.owner[row], worlds.block[row]
    for world in range(0 if block == SETTLED else worlds.used[block]):
        found[count] = world
        count += owner[world] == slot
    return count


@step
def _meet(clusters: Clusters, worlds: Worlds, slot: int, held_in: Ints, other: int) -> bool:
    """Tell whether `other` shares a world with `slot`, which is `held_in` those of its block."""
    row = clusters.fact[ROW, other]
    if not held_in.size or worlds.block[row] != worlds.block[clusters.fact[ROW, slot]]:
        return True
    owner = worlds.owner[row]
    for world in held_in:  # noqa: SIM110
        if owner[world] == other:
            return True
    return False


@step
def _root(patch: Ints, slot: int) -> int:
    """Return the slot that names a slot's patch (union-find). A slot with none starts one."""
    if patch[slot] < 0:
        patch[slot] = slot
    while patch[slot] != slot:
        patch[slot] = patch[patch[slot]]
        slot = patch[slot]
    return slot


@step
def _scan(clusters: Clusters, worlds: Worlds, slot: int, top: float, scratch: Ints) -> None:
    """Join a slot's patch with those of the lower slots within `top`, and bound the others."""
    held_in = scratch[: _worlds_of(clusters, worlds, slot, scratch)]
    row = clusters.distance[cell(slot, wide(0)) :]
    patch, least = clusters.fact[PATCH], np.inf
    for other in range(slot):
        if (
            row[other] < least
            and clusters.fact[ROW, other] >= 0
            and _meet(clusters, worlds, slot, held_in, other)
        ):
            if row[other] <= top:
                patch[_root(patch, other)] = _root(patch, slot)
            else:
                least = row[other]
    clusters.bound[slot] = least


@step
def announce(clusters: Clusters, worlds: Worlds, slot: int, scratch: Ints) -> None:
    """Make the bounds hold for a cluster that has just appeared in some worlds."""
    held_in, count = scratch[: _worlds_of(clusters, worlds, slot, scratch)], clusters.used[0]
    for place in range(count - 1, -1, -1):
        other = clusters.live[place]
        if other == slot:
            break
        prefetch(clusters.distance, cell(clusters.live[max(place - _AHEAD, 0)], slot))
        distance = clusters.distance[cell(other, slot)]
        if distance < clusters.bound[other] and _meet(clusters, worlds, slot, held_in, other):
            clusters.bound[other] = distance
    clusters.bound[slot] = 0.0


@step
def next_level(clusters: Clusters, worlds: Worlds, scratch: Ints) -> tuple[float, int]:
    """Return the least distance between two clusters that share a world, and the rows scanned."""
    scans = 0
    while True:
        least, nearest = np.inf, 0
        for slot in clusters.live[: clusters.used[0]]:
            if clusters.bound[slot] < least:
                least, nearest = clusters.bound[slot], slot
        if least < np.inf:
            _scan(clusters, worlds, nearest, -1.0, scratch)
        scans += 1
        if least == np.inf or clusters.bound[nearest] <= least:
            return least, scans


@step
def find_patches(clusters: Clusters, worlds: Worlds, top: float, scratch: Ints, found: Ints) -> int:
    """Mark each slot that has a tie within `top` with its patch, and list the patches."""
    live, patch, count = clusters.live[: clusters.used[0]], clusters.fact[PATCH], 0
    for slot in live:
        if clusters.bound[slot] <= top:
            _scan(clusters, worlds, slot, top, scratch)
    for slot in live:
        if patch[slot] >= 0:
            patch[slot] = _root(patch, slot)
            found[count] = slot
            count += patch[slot] == slot
    return count


@step
def tidy(clusters: Clusters, worlds: Worlds, block: int, touched: Ints) -> None:
    """In the `touched` rows of a block, free the dead clusters and settle the common ones."""
    fact, count, kept = clusters.fact, worlds.used[block], 0
    for slot in clusters.live[: clusters.used[0]]:
        fact[HELD, slot] = not touched[fact[ROW, slot]]
    for row in range(touched.size):
        if touched[row]:
            touched[row] = 0
            owner, differs = worlds.owner[row], False
            for world in range(count):
                differs |= owner[world] != owner[0]
                if owner[world] >= 0:
                    fact[HELD, owner[world]] = 1
            if not differs:
                worlds.block[row] = SETTLED
    for slot in clusters.live[: clusters.used[0]]:
        clusters.live[kept] = slot
        kept += fact[HELD, slot]
        if not fact[HELD, slot]:
            fact[ROW, slot] = fact[PATCH, slot] = -1
    clusters.used[0] = kept
