"""Distances between rows with missing values, over the columns that each pair shares."""

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.errors import InputError

_METRICS = (
    *("euclidean", "sqeuclidean", "minkowski", "cityblock", "chebyshev", "canberra", "hamming"),
    *("braycurtis", "dice", "jaccard", "tanimoto", "cosine", "correlation"),
)


def fill_shared(points: Floats, metric: str, rows: int, out: Floats, band: int) -> None:
    """Fill in the distances from a band of `rows` rows to all later ones."""
    if metric not in _METRICS:
        raise InputError(
            f"--missing pairwise does not work with {metric}. Use --missing drop-items or "
            f"drop-columns, or one of {', '.join(_METRICS)}."
        )
    count = len(points)
    known = ~np.isnan(points)
    for i in range(band * rows, min((band + 1) * rows, count - 1)):
        shared = known[i] & known[i + 1 :]
        x, y = np.where(shared, points[i], 0), np.where(shared, points[i + 1 :], 0)
        start = i * (2 * count - i - 1) // 2
        with np.errstate(all="ignore"):
            distances = _distances(x, y, shared, metric)
        out[start : start + len(y)] = np.where(shared.any(axis=1), distances, np.nan)


def _distances(x: Floats, y: Floats, shared: Bools, metric: str) -> Floats:
    """A sum over the shared columns is scaled up to all of them, as by R's `dist`."""
    count = shared.sum(axis=1)
    if metric == "correlation":
        x, y = _centred(x, shared), _centred(y, shared)
    if metric in ("cosine", "correlation"):
        x, y = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (x, y))
    gaps = np.abs(x - y)
    whole = x.shape[1] / count
    found: Floats
    match metric:
        case "cosine" | "correlation":
            found = (gaps**2).sum(axis=1) / 2
        case "hamming":
            found = (gaps > 0).sum(axis=1) / count
        case "chebyshev":
            found = gaps.max(axis=1)
        case "cityblock":
            found = gaps.sum(axis=1) * whole
        case "canberra":
            found = _share(gaps, np.abs(x) + np.abs(y)).sum(axis=1) * whole
        case "braycurtis" | "dice":
            found = _share(gaps.sum(axis=1), (x + y).sum(axis=1))
        case "jaccard" | "tanimoto":
            found = _share((gaps**2).sum(axis=1), (gaps**2 + x * y).sum(axis=1))
        case _:
            found = ((gaps**2).sum(axis=1) * whole) ** (1 if metric == "sqeuclidean" else 0.5)
    return found


def _centred(rows: Floats, shared: Bools) -> Floats:
    moved = (rows - np.where(shared, rows, np.inf).min(axis=1, keepdims=True)) * shared
    centred: Floats = (moved - (moved.sum(axis=1) / shared.sum(axis=1))[:, None]) * shared
    return centred


def _share(part: Floats, whole: Floats) -> Floats:
    return np.where(part > 0, part / whole, 0)
