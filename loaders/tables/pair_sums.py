"""Compiled sums over the columns of every pair of rows.

The vector lanes run across pairs, not along a row. So each pair's terms are added in column order
wherever its rows stand, and no product is subtracted from another: equal distances stay equal.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Floats
from dendrograph.engine.compiled import kernel, popcount, step

SQUARES, GAPS, LARGEST_GAP, UNEQUAL, UNEQUAL_BITS = range(5)
"""What is summed."""

DIVIDED, ROOT, OVER_SIZES, TANIMOTO = range(4)
"""What becomes of a sum s, for rows of sizes a and b: s/a, √s, s/(a + b) or 2s/(s + a + b)."""

LANES = 128
DEPTH = 4  # Columns taken in one pass over the lanes.

Tiles = NDArray[Any]


def tiled(rows: NDArray[Any]) -> Tiles:
    """Lay rows out as [tile, column, lane], padded with zeros. Row i is lane i % LANES."""
    count, columns = rows.shape
    lanes = min(LANES, -(-count // 16) * 16)
    shape = (-(-count // lanes), -(-columns // DEPTH) * DEPTH, lanes)
    tiles = aligned(math.prod(shape)).view(rows.dtype).reshape(shape)
    tiles[:, columns:] = tiles[-1] = 0
    for tile, first in zip(tiles, range(0, count, lanes), strict=True):
        tile[:columns, : count - first] = rows[first : first + lanes].T
    return tiles


def fill_band(term: int, ending: int, tiles: Tiles, sizes: Floats, out: Floats, band: int) -> None:
    """Fill in the distances from the rows of one tile to all later rows."""
    flat, sums = tiles.reshape(len(tiles), -1), aligned(2 * LANES)
    _band_kernel(term)(flat, tiles.shape[2], band, ending, sizes, sums, out)


def aligned(size: int) -> Floats:
    """A vector that straddles two cache lines takes twice as long to load."""
    room = np.empty(size + 8)
    return room[-room.ctypes.data % 64 // 8 :][:size]


@cache
def _band_kernel(term: int) -> Callable[[Tiles, int, int, int, Floats, Floats, Floats], None]:
    """`term` is a constant in the kernel, so that its inner loop has no branch."""

    def band_distances(
        tiles: Tiles, lanes: int, band: int, ending: int, sizes: Floats, sums: Floats, out: Floats
    ) -> None:
        count, own = sizes.size, tiles[band]
        for tile in range(band, len(tiles)):
            other = tiles[tile]
            for row in range(0, min(LANES, count - band * LANES), 2):
                first, last = row if tile == band else 0, min(LANES, count - tile * LANES)
                for lane in range(2 * LANES):
                    sums[lane] = 0.0
                for k in range(0, own.size, DEPTH * lanes):
                    a, b = _four(own, k + row, lanes), _four(own, k + row + 1, lanes)
                    for j in range(first & ~15, (last + 15) & ~15):
                        theirs = _four(other, k + j, lanes)
                        at = np.uint64(j)
                        sums[at] = added(term, sums[at], a, theirs)
                        at += np.uint64(LANES)
                        sums[at] = added(term, sums[at], b, theirs)
                for extra in range(2):
                    i = band * LANES + row + extra
                    _finish(ending, sums, extra * LANES, i, tile * LANES, sizes, out)

    return kernel(band_distances)


@step
def _four(tile: Tiles, place: int, stride: int) -> Any:
    at, lanes = np.uint64(place), np.uint64(stride)  # Unsigned, they need no test for wrapping.
    return tile[at], tile[at + lanes], tile[at + lanes + lanes], tile[at + lanes + lanes + lanes]


@step
def added(term: int, total: float, own: Any, other: Any) -> float:
    """Return `total` with the terms of `DEPTH` more columns, added in their order."""
    for k in range(DEPTH):
        x, y = own[k], other[k]
        if term == LARGEST_GAP:
            total = max(total, abs(x - y))
        elif term == UNEQUAL_BITS:
            total += popcount(np.uint64(x) ^ np.uint64(y))
        else:
            total += term_of(term, x, y)
    return total


@step
def term_of(term: int, x: float, y: float) -> float:
    """Return what one column adds to a sum of SQUARES, GAPS or UNEQUAL."""
    if term == SQUARES:
        return (x - y) * (x - y)
    return abs(x - y) if term == GAPS else 1.0 * (x != y)


@step
def ended(ending: int, total: float, size: float, other_size: float) -> float:
    """Return the distance that a sum stands for."""
    if ending == ROOT:
        return math.sqrt(total)
    if ending == DIVIDED:
        return total / size
    own = total if ending == TANIMOTO else 0.0
    return (total + own) / max(own + (size + other_size), 5e-324)


@step
def _finish(
    ending: int, sums: Floats, offset: int, i: int, first: int, sizes: Floats, out: Floats
) -> None:
    """Write the distances from row `i` to the later rows of the tile that starts at `first`."""
    count, size = sizes.size, sizes[min(i, sizes.size - 1)]
    place = i * (2 * count - i - 3) // 2 - 1
    for j in range(max(first, i + 1), min(first + LANES, count)):
        total = sums[np.uint64(offset + j - first)]
        out[np.uint64(place + j)] = ended(ending, total, size, sizes[np.uint64(j)])
