"""Clusters that cannot be in one dendrogram: they overlap, and neither holds the other."""

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.core.cluster_table import bit_items
from dendrograph.engine.progress import task

_CELLS_AT_ONCE = 2_000_000


def rivals(bits: Bits, items: int, majority: Floats) -> Ints:
    """For each cluster and collection: the commonest majority cluster that excludes it, or -1.

    `majority` has the frequencies above one half, and 0 elsewhere. Only its clusters get rivals.
    """
    found = np.full(majority.shape, -1, np.int32)
    held = majority > 0
    contested = np.asarray(held.any(axis=1) & ~held.all(axis=1))
    with task("Finding conflicts", int((contested[:, None] & ~held).sum())) as advance:
        for column in range(majority.shape[1]):
            own = np.flatnonzero(contested & held[:, column])
            others = np.flatnonzero(contested & ~held[:, column])
            if not own.size:
                continue
            own = own[np.argsort(-majority[own, column], kind="stable")]
            order, start, size = _laid_out(bits[own], items)
            for rows in np.array_split(others, 1 + others.size * items // _CELLS_AT_ONCE):
                member = np.unpackbits(bits[rows].view(np.uint8), axis=1, bitorder="little")
                before = np.zeros((rows.size, items + 1), np.int32)
                np.cumsum(member[:, order], axis=1, out=before[:, 1:])
                shared = before[:, start + size] - before[:, start]
                clash = (shared > 0) & (shared < size) & (shared < before[:, -1:])
                found[rows, column] = np.where(clash.any(axis=1), own[clash.argmax(axis=1)], -1)
                advance(rows.size)
    return found


def _laid_out(bits: Bits, items: int) -> tuple[Ints, Ints, Ints]:
    """Order the items so that each of these nested clusters is a run; give its start and size."""
    size = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
    start = np.zeros(size.size, np.int64)
    free = np.zeros(size.size + 1, np.int64)  # The last is for the root.
    owner = np.full(items, -1)
    for row in np.argsort(-size).tolist():
        members = bit_items(bits[row])
        parent = owner[members[0]]
        start[row] = free[row] = free[parent]
        free[parent] += size[row]
        owner[members] = row
    # An item follows the clusters within its own; where those end together, the inner goes first.
    return np.lexsort((np.r_[size, items][owner], free[owner])), start, size
