"""The clusters of a run, with their frequencies."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.identity import KEY_MODULUS, item_digest, key_id

MAJORITY = 0.5 + 1e-12  # Summed weights can round one half upwards.
# Each byte reversed and inverted, so that a set with an earlier item sorts first.
_BY_ITEMS = bytes(255 - int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def item_bits(items: Iterable[int], width: int) -> Bits:
    """Return a set of item numbers, out of `width` items, as one row of a bit matrix."""
    mask = np.zeros(-(-width // 64) * 64, np.bool_)
    mask[np.fromiter(items, np.int64)] = True
    return np.packbits(mask, bitorder="little").view(np.uint64)


def bit_mask(bits: Bits) -> Bools:
    """Return one row of a bit matrix as a mask by item, padded to whole words."""
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(np.bool_)


def bit_items(bits: Bits) -> Ints:
    """Return the item numbers in one row of a bit matrix."""
    return bit_mask(bits).nonzero()[0]


def item_numbers(wanted: Iterable[str], labels: Sequence[str]) -> Ints:
    """Return the place of each of the `wanted` among the sorted `labels`, which hold them all."""
    return np.array([bisect_left(labels, label) for label in wanted], np.int32)


def sides_without(bits: Bits, item: int, width: int) -> Bits:
    """Read each row of a bit matrix as a split of `width` items; return the side without `item`."""
    holds = (bits[:, item // 64] & np.uint64(1 << item % 64)).astype(np.bool_)
    return np.where(holds[:, None], bits ^ item_bits(range(width), width), bits)


def item_keys(labels: Sequence[str]) -> Ints:
    """Return each item's `identity.item_key` as a row of two int64."""
    digests = b"".join(map(item_digest, labels))
    keys: Ints = np.frombuffer(digests, ">i8").reshape(-1, 2) % KEY_MODULUS
    return keys


@dataclass(frozen=True, eq=False)
class ClusterTable:
    """One row for each cluster.

    Attributes
    ----------
    labels
        The items, sorted.
    bits
        Item `i` is in a cluster when bit `i % 64` of word `i // 64` of its row is set.
    frequency, low, high
        `f_s`, and its 95% interval; the bounds are NaN where it is exact.
    certain
        Whether the cluster is known to be in every dendrogram.
    min_height, max_height
        The range of the cluster's heights; NaN where unknown.
    floor
        Clusters less frequent than this may be missing; 0 when none is.
    scores
        Further columns, by the name that they take on `HAS_CLUSTER`.
    """

    labels: tuple[str, ...]
    bits: Bits
    frequency: Floats
    low: Floats
    high: Floats
    certain: Bools
    min_height: Floats
    max_height: Floats
    floor: float = 0.0
    scores: Mapping[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.bits)

    @cached_property
    def size(self) -> Ints:
        size: Ints = np.bitwise_count(self.bits).sum(axis=1, dtype=np.int64)
        return size

    @cached_property
    def ids(self) -> list[str]:
        keys = item_keys(self.labels)
        return [key_id(*keys[bit_items(row)].sum(axis=0).tolist()) for row in self.bits]

    def members(self, row: int) -> list[str]:
        return [self.labels[item] for item in bit_items(self.bits[row]).tolist()]

    def find(self, bits: Bits) -> int | None:
        """Return the row of the cluster with these members."""
        rows = np.flatnonzero((self.bits == bits).all(axis=1))
        return int(rows[0]) if rows.size else None

    def find_all(self, bits: Bits) -> Ints:
        """Return the row of each cluster in a bit matrix, or -1."""
        # Only rows whose hash is that of an asked one need sorting. Row 0 keeps them from none.
        wanted = np.zeros(2**16, np.bool_)
        wanted[_hashed(bits)] = True
        near = np.append(np.flatnonzero(wanted[_hashed(self.bits)]), 0)
        own, asked = _as_text(self.bits[near]), _as_text(bits)
        order = np.argsort(own)
        rows = order[np.searchsorted(own, asked, sorter=order) % near.size]
        return np.where(own[rows] == asked, near[rows], -1)

    def take(self, rows: Ints | Bools) -> "ClusterTable":
        columns = ("bits", "frequency", "low", "high", "certain", "min_height", "max_height")
        taken: dict[str, Any] = {name: getattr(self, name)[rows] for name in columns}
        return replace(self, **taken, scores={k: v[rows] for k, v in self.scores.items()})

    def ranked(self) -> "ClusterTable":
        """Order the rows commonest first, then smallest first, then by their members."""
        return self.take(self.ranking)

    @cached_property
    def ranking(self) -> Ints:
        """The rows in the order of `ranked`."""
        bits, first = self.bits, np.zeros(len(self), np.int64)
        if self.certain.all():  # Then clusters of one size share no item, and one word decides.
            first = (bits != 0).argmax(axis=1)
            bits = np.take_along_axis(bits, first[:, None], axis=1)
        members = np.frombuffer(bits.tobytes().translate(_BY_ITEMS), f"S{8 * bits.shape[1]}")
        return np.lexsort((members, first, self.size, ~self.certain, -self.frequency))


def _hashed(bits: Bits) -> Ints:
    """Return 16 bits that depend on all of a row."""
    factors = np.cumprod(np.full(bits.shape[1], 0x9E3779B97F4A7C15, np.uint64))
    hashed: Ints = (bits @ factors >> np.uint64(48)).astype(np.int64)
    return hashed


def _as_text(matrix: NDArray[Any]) -> NDArray[np.bytes_]:
    """View each row as one string of bytes, which numpy can sort and compare."""
    return np.ascontiguousarray(matrix).view(f"S{matrix.shape[1] * matrix.itemsize}").ravel()
