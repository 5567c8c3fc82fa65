"""From points to the distances between them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.loaders.tables import pair_sums as sums
from dendrograph.loaders.tables.options import BIT_METRICS
from dendrograph.loaders.tables.pairwise import shared_distances

_ONE_MINUS = ("cosine", "correlation")
_BY_PAIRS = ("euclidean", "minkowski", "sqeuclidean", "cityblock", *_ONE_MINUS)
_MANY_ITEMS, _FEW_COLUMNS = 500, 32
_BAND_ROWS = 16
_ALONE_BELOW = 200_000_000  # Terms. Less work than this does not repay starting threads.

COMPILED = {
    "euclidean": (sums.SQUARES, sums.ROOT),
    "minkowski": (sums.SQUARES, sums.ROOT),
    "seuclidean": (sums.SQUARES, sums.ROOT),
    "sqeuclidean": (sums.SQUARES, sums.DIVIDED),
    "cosine": (sums.SQUARES, sums.DIVIDED),
    "correlation": (sums.SQUARES, sums.DIVIDED),
    "tanimoto": (sums.SQUARES, sums.TANIMOTO),
    "jaccard": (sums.SQUARES, sums.TANIMOTO),
    "cityblock": (sums.GAPS, sums.DIVIDED),
    "braycurtis": (sums.GAPS, sums.OVER_SIZES),
    "dice": (sums.GAPS, sums.OVER_SIZES),
    "chebyshev": (sums.LARGEST_GAP, sums.DIVIDED),
    "hamming": (sums.UNEQUAL, sums.DIVIDED),
}


def noise_of(metric: str) -> float:
    """Return the absolute rounding error of a metric's distances."""
    return 1e-12 if metric in _ONE_MINUS else 0.0


def is_narrow(points: Floats, metric: str) -> bool:
    """Tell whether measuring a distance is quicker than fetching it from a matrix."""
    items, columns = points.shape
    few = items >= _MANY_ITEMS and columns <= _FEW_COLUMNS
    return few and metric in _BY_PAIRS and not np.isnan(points).any()


def condensed(points: Floats, metric: str) -> Floats:
    """Return the distances between rows, in the order of `scipy.spatial.distance.pdist`.

    Where values are missing, each pair is compared on the columns that it shares. A distance that
    is not defined comes out as NaN.
    """
    if np.isnan(points).any():
        return _row_by_row(shared_distances(points, metric), points)
    if metric == "mahalanobis":
        points, metric = _whitened(points), "euclidean"
    if metric not in COMPILED:
        given = points != 0 if metric in BIT_METRICS else points
        return _row_by_row(partial(_by_scipy, given, metric), points)
    term, ending = COMPILED[metric]
    with np.errstate(all="ignore"):
        rows = normalised(points, metric)
        sizes = sizes_of(rows, metric)
    if term != sums.LARGEST_GAP and _are_bits(rows):
        packed = np.packbits(rows != 0, axis=1)
        rows = np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))))
        term, rows = sums.UNEQUAL_BITS, rows.view(np.uint64)
    return _summed(term, ending, sums.tiled(rows), sizes)


def _summed(term: int, ending: int, tiles: sums.Tiles, sizes: Floats) -> Floats:
    out = new_distances(sizes.size)
    terms = out.size * (tiles.shape[1] + 30)
    _in_bands(partial(sums.fill_band, term, ending, tiles, sizes, out), len(tiles), terms)
    return out


def new_distances(items: int) -> Floats:
    """Return room for the distances between this many items."""
    with taking_room(items):
        return np.empty(items * (items - 1) // 2)


@contextmanager
def taking_room(items: int) -> Iterator[None]:
    """Refuse the distances between this many items if the block finds no memory for them."""
    try:
        yield
    except MemoryError:
        raise LimitError(
            f"The distances between {items:,} items take {4e-9 * items**2:.1f} GB, which is more "
            "memory than is free. Cluster a sample of them."
        ) from None


@kernel
def distances_among(distances: Floats, count: int, items: Ints) -> Floats:
    """Return the condensed distances between some of `count` items, given in ascending order."""
    among = np.empty(items.size * (items.size - 1) // 2)
    place = 0
    for i in range(items.size):
        start = items[i] * (2 * count - items[i] - 3) // 2 - 1
        for j in range(i + 1, items.size):
            among[place] = distances[start + items[j]]
            place += 1
    return among


def pair_at(place: int, items: int) -> tuple[int, int]:
    """Return the two items whose distance stands at a place of a condensed matrix."""
    ends = np.cumsum(np.arange(items - 1, 0, -1))
    first = int(np.searchsorted(ends, place, "right"))
    return first, items - int(ends[first] - place)


def _in_bands(fill: Callable[[int], None], bands: int, terms: int) -> None:
    if terms < _ALONE_BELOW:
        for band in range(bands):
            fill(band)
    else:
        from dendrograph.loaders.jobs import run_jobs

        run_jobs(fill, range(bands), "Computing distances")


def _are_bits(rows: Floats) -> bool:
    return all(((part == 0) | (part == 1)).all() for part in (rows[0], rows))


def normalised(points: Floats, metric: str) -> Floats:
    """Between rows of length 1, 1 − cosine is half the squared distance, which cannot cancel."""
    rows = np.asarray(points, np.float64)
    if metric == "seuclidean":
        rows = (rows - rows[0]) / rows.std(axis=0, ddof=1)
    if metric == "correlation":
        rows = rows - rows[:, :1]  # So that a constant row is exactly 0, and has no direction.
        rows = rows - rows.mean(axis=1, keepdims=True)
    if metric in _ONE_MINUS:
        rows = rows / np.abs(rows).max(axis=1, keepdims=True)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def sizes_of(rows: Floats, metric: str) -> Floats:
    """Return each row's size, as the metric's ending takes it."""
    ending = COMPILED[metric][1]
    if ending in (sums.TANIMOTO, sums.OVER_SIZES):
        sizes: Floats = (
            np.einsum("ij,ij->i", rows, rows) if ending == sums.TANIMOTO else rows.sum(1)
        )
        return sizes
    divisor = rows.shape[1] if metric == "hamming" else 2 if metric in _ONE_MINUS else 1
    return np.full(len(rows), float(divisor))


def _row_by_row(to_later_rows: Callable[[int], Floats], points: Floats) -> Floats:
    count = len(points)
    out = new_distances(count)

    def fill(band: int) -> None:
        for i in range(band * _BAND_ROWS, min((band + 1) * _BAND_ROWS, count - 1)):
            start = i * (2 * count - i - 1) // 2
            with np.errstate(all="ignore"):
                out[start : start + count - i - 1] = to_later_rows(i)

    _in_bands(fill, -(-count // _BAND_ROWS), 10 * out.size * points.shape[1])
    return out


def _by_scipy(rows: NDArray[Any], metric: str, i: int) -> Floats:
    from scipy.spatial.distance import cdist

    found = cdist(rows[i : i + 1], rows[i + 1 :], metric)[0]
    # SciPy gives NaN for two rows without bits and for the root of a sum that rounds below 0, and
    # infinity where a row of zeros has no distribution.
    return np.where(np.isinf(found), np.nan, np.nan_to_num(found))


def _whitened(points: Floats) -> Floats:
    with np.errstate(all="ignore"):
        centred = (points - points.mean(axis=0)) / points.std(axis=0)
    if np.isfinite(centred).all():
        _, spread, axes = np.linalg.svd(centred, full_matrices=False)
        if len(points) > points.shape[1] and spread[-1] > 1e-7 * spread[0]:
            # Unlike a BLAS product, einsum gives equal rows equal results.
            white: Floats = np.einsum("ij,kj->ik", centred, axes) / spread
            return white * float(np.sqrt(len(points) - 1))
    raise InputError(
        "--metric mahalanobis needs more items than columns, and no column that follows from the "
        "others. Leave columns out with --exclude, or use seuclidean."
    )
