"""Distances between rows with missing values, over the columns that each pair shares."""

from collections.abc import Callable

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.errors import InputError

_METRICS = (
    *("euclidean", "sqeuclidean", "minkowski", "cityblock", "chebyshev", "canberra", "hamming"),
    *("braycurtis", "dice", "jaccard", "tanimoto", "cosine", "correlation"),
)


def shared_distances(points: Floats, metric: str) -> Callable[[int], Floats]:
    """Return a function that gives the distances from a row to all later ones."""
    if metric not in _METRICS:
        raise InputError(
            f"--missing pairwise does not work with {metric}. Use --missing drop-items or "
            f"drop-columns, or one of {', '.join(_METRICS)}."
        )
    known = ~np.isnan(points)

    def to_later_rows(i: int) -> Floats:
        shared = known[i] & known[i + 1 :]
        x, y = np.where(shared, points[i], 0), np.where(shared, points[i + 1 :], 0)
        return np.where(shared.any(axis=1), _distances(x, y, shared, metric), np.nan)

    return to_later_rows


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
