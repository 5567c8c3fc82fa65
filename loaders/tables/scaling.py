"""Making a table's values ready for a metric."""

import numpy as np

from dendrograph.engine.arrays import Floats, magnitude
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.cells import brief, first_cell
from dendrograph.loaders.tables.limits import MAX_VALUE
from dendrograph.loaders.tables.observations import Observations, without_columns
from dendrograph.loaders.tables.options import BIT_METRICS, BY_DIFFERENCES

_SELF_SCALING = ("seuclidean", "mahalanobis")
_SQUARING = ("euclidean", "sqeuclidean", "minkowski", "tanimoto", *_SELF_SCALING)
_DOMINANT_SHARE = 0.9


def scaled(values: Floats, metric: str, scale: str) -> Floats:
    """Return the points that the metric is applied to."""
    if scale != "none" or metric in BY_DIFFERENCES + _SELF_SCALING:
        values = _without_offsets(values)
    if scale == "none":
        return values
    points: Floats = values / 2 - np.fmin.reduce(values) / 2  # Halved, no difference overflows.
    span = np.fmax.reduce(points)
    points /= np.where(span > 0, span, 1)
    if scale == "zscore":
        spread = np.nanstd(points, axis=0, ddof=1)
        points = (points - np.nanmean(points, axis=0)) / np.where(spread > 0, spread, 1)
    return points


def without_constants(table: Observations, metric: str, scale: str) -> Observations:
    """Leave out the columns that cannot be scaled, if any are to be."""
    if scale == "none" and metric not in _SELF_SCALING:
        return table
    varies = np.fmax.reduce(table.values) > np.fmin.reduce(table.values)
    return without_columns(table, ~varies, "a constant value")


def check_suited(table: Observations, points: Floats, metric: str) -> None:
    """Refuse values for which the metric has no meaning."""
    where = table.origin.shown
    if metric in BIT_METRICS:
        wrong = (points != 0) & (points != 1) & ~np.isnan(points)
        need = (
            "0 and 1. Turn the values into bits, or use tanimoto or braycurtis for counts and "
            "hamming for categories"
        )
    elif metric in ("braycurtis", "jensenshannon") and (wrong := points < 0).any():
        need = "values of 0 or more. Use another metric, or --scale range"
    else:
        wrong = ((points > MAX_VALUE) | (points < -MAX_VALUE)) & (metric != "hamming")
        need = f"values within ±{MAX_VALUE:g}. Use --scale, or larger units"
    if wrong.any():
        row, column = first_cell(wrong)
        raise InputError(
            f"{where}: row {brief(table.labels[row])} has {points[row, column]:g} in column "
            f"{table.columns[column]}, but {metric} needs {need}."
        )
    if metric in _SQUARING and 0 < magnitude(points) < 1 / MAX_VALUE:
        raise InputError(
            f"{where}: every value is within ±{1 / MAX_VALUE:g}, too small for {metric} distances. "
            "Use --scale, or smaller units."
        )
    if metric in ("correlation", "cosine", "jensenshannon"):
        low, high = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
        flat = (low == high) & ((high == 0) | (metric == "correlation"))
        if flat.any():
            raise InputError(
                f"{where}: row {brief(table.labels[flat.argmax()])} is "
                f"{'constant' if metric == 'correlation' else 'all zeros'}, so it has no {metric} "
                "distance to the others. Remove it, or use another metric."
            )


def dominance_notes(table: Observations, metric: str, scale: str) -> tuple[str, ...]:
    """Name the column, if there is one, that decides the distances almost alone."""
    if scale != "none" or metric not in BY_DIFFERENCES or len(table.columns) < 3:
        return ()
    sample = table.values[:: 1 + table.values.size // 2_000_000]
    known = ~np.isnan(sample)
    with np.errstate(all="ignore"):
        gaps = np.where(known, sample - np.nansum(sample, axis=0) / known.sum(axis=0), 0)
        spread = (np.abs(gaps) if metric == "cityblock" else gaps * gaps).sum(axis=0)
        share = spread / spread.sum()
    if not share.max() >= _DOMINANT_SHARE or np.count_nonzero(spread) < 3:
        return ()
    return (
        f"Column {table.columns[share.argmax()]} makes up {np.floor(100 * share.max()):.0f}% of "
        "the spread, so it decides the distances almost alone. --scale zscore weighs all alike.",
    )


def _without_offsets(values: Floats) -> Floats:
    """Move columns of decimals that lie far from 0 to start at 0, without rounding error.

    As doubles, 100000000.1, .2 and .3 are not evenly spaced, and their tie would be lost.
    """
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    far = np.flatnonzero((np.abs(low) / 20 > high / 2 - low / 2) & (high > low))
    moved = values.copy() if far.size else values
    for k in far:
        column = values[:, k]
        for unit in 10.0 ** np.arange(min(16, int(14 - np.log10(abs(low[k]))) + 1)):
            whole = np.round(column * unit)
            if not (np.abs(whole / unit - column) > np.spacing(abs(low[k]))).any():
                moved[:, k] = (whole - np.fmin.reduce(whole)) / unit
                break
    return moved
