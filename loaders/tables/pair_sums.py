"""Compiled sums over the columns of every pair of rows.

The vector lanes run across pairs, not along a row. So each pair's terms are added in column order
wherever its rows stand, and no product is subtracted from another: equal distances stay equal.
"""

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
    tiles = np.zeros((-(-count // LANES), -(-columns // DEPTH) * DEPTH, LANES), rows.dtype)
    for tile, first in zip(tiles, range(0, count, LANES), strict=True):
        tile[:columns, : count - first] = rows[first : first + LANES].T
    return tiles


@cache
def band_kernel(term: int) -> Callable[[Tiles, int, int, Floats, Floats], None]:
    """Return the kernel that fills in the distances from the rows of one tile to all later rows.

    `term` is a constant in it, so its inner loop has no branch and only the terms used compile.
    """

    def fill_band(tiles: Tiles, band: int, ending: int, sizes: Floats, out: Floats) -> None:
        count = sizes.size
        sums = np.empty(LANES)
        own = tiles[band]
        for tile in range(band, len(tiles)):
            other = tiles[tile]
            for row in range(min(LANES, count - band * LANES)):
                i = band * LANES + row
                first, last = max(0, i + 1 - tile * LANES), min(LANES, count - tile * LANES)
                begin = np.uint64(first & ~31)
                lanes = np.uint64((last + 31) & ~31)
                for lane in range(LANES):
                    sums[lane] = 0.0
                for k in range(0, own.shape[0], DEPTH):
                    a, b, c, d = own[k, row], own[k + 1, row], own[k + 2, row], own[k + 3, row]
                    for j in range(begin, lanes):
                        w, x, y, z = other[k, j], other[k + 1, j], other[k + 2, j], other[k + 3, j]
                        if term == SQUARES:
                            w, x, y, z = w - a, x - b, y - c, z - d
                            sums[j] = sums[j] + w * w + x * x + y * y + z * z
                        elif term == GAPS:
                            sums[j] = sums[j] + abs(w - a) + abs(x - b) + abs(y - c) + abs(z - d)
                        elif term == LARGEST_GAP:
                            sums[j] = max(sums[j], abs(w - a), abs(x - b), abs(y - c), abs(z - d))
                        elif term == UNEQUAL:
                            sums[j] += (w != a) + (x != b) + (y != c) + (z != d)
                        else:
                            low = popcount(w ^ a) + popcount(x ^ b)
                            sums[j] += low + popcount(y ^ c) + popcount(z ^ d)
                place = i * (2 * count - i - 3) // 2 + tile * LANES + first - 1
                _finish(
                    ending, sums[first:last], sizes[i], sizes[tile * LANES + first :], out[place:]
                )

    return kernel(fill_band)


@step
def _finish(ending: int, sums: Floats, size: float, sizes: Floats, out: Floats) -> None:
    if ending == ROOT:
        for j in range(sums.size):
            out[j] = np.sqrt(sums[j])
    elif ending == DIVIDED:
        for j in range(sums.size):
            out[j] = sums[j] / size
    else:
        own = 1.0 if ending == TANIMOTO else 0.0
        for j in range(sums.size):
            share = (1 + own) * sums[j] / (own * sums[j] + (size + sizes[j]))
            out[j] = share if sums[j] > 0 else 0.0
