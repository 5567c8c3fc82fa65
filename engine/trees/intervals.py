"""95% intervals for frequencies that come from a sample of dendrograms.

`Scores` are many frequencies in one array. Its last two axes run over `CONTRASTS` and over the
value, the low bound and the high bound. NaN stands for an undefined value, or for no interval.
"""

import math
from typing import Any, TypeVar

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.query import Estimate, Frequencies

Scores = Floats
Values = TypeVar("Values", float, Floats)

CONTRASTS = Frequencies._fields
G, RG, S, RS = range(4)
VALUE, LOW, HIGH = range(3)
_Z = 1.959963984540054


def share_interval(share: Values, draws: float) -> tuple[Values, Values]:
    """Return Wilson's interval for a share of independent draws."""
    centre = (draws * share + _Z**2 / 2) / (draws + _Z**2)
    half = _Z * np.sqrt(draws * np.maximum(share * (1 - share), 0) + _Z**2 / 4) / (draws + _Z**2)
    return _around(share, centre, half)


def mean_interval(mean: Values, mean_square: Values, draws: float) -> tuple[Values, Values]:
    """Return the interval for a mean of independent values between 0 and 1.

    As in Agresti and Coull's interval for a share, about two draws of 0 and two of 1 are added.
    They stand for rare values that the sample missed, and keep a width when all draws agree.
    """
    centre = (draws * mean + _Z**2 / 2) / (draws + _Z**2)
    variance = (draws * mean_square + _Z**2 / 2) / (draws + _Z**2) - centre * centre
    return _around(mean, centre, _Z * np.sqrt(np.maximum(variance, 0) / (draws + _Z**2)))


def _around(mean: Values, centre: Values, half: Any) -> tuple[Values, Values]:
    low: Any = np.clip(centre - half, 0, mean)
    high: Any = np.clip(centre + half, mean, 1)
    if not np.ndim(mean):
        low, high = float(low), float(high)
    return low, high


def reconcile(scores: Scores, pair: Bools) -> Scores:
    """Move the other frequencies, in place, into the order that `f_s` dictates.

    That is `f_g` ≤ `f_s` ≤ `f_rs` and `f_g` ≤ `f_rg`, for the values and for both bounds. Where
    `pair` is true the cluster has two items, and its graph frequencies are its `f_s`.
    """
    pair = pair & ~np.isnan(scores[:, G, VALUE])
    scores[pair, G] = scores[pair, S]
    _keep_beyond(scores[:, G], scores[:, S], -1)
    _keep_beyond(scores[:, RS], scores[:, S], 1)
    _keep_beyond(scores[:, RG], scores[:, G], 1)
    scores[pair, RG] = scores[pair, G]
    return scores


def _keep_beyond(moved: Floats, fixed: Floats, side: int) -> None:
    """Raise the estimates `moved` to `fixed` if `side` is 1, or lower them if it is -1."""
    exact, fixed_exact = np.isnan(moved[:, LOW]), np.isnan(fixed[:, LOW])
    limit = np.where(np.isnan(fixed), fixed[:, :1], fixed)
    limit[exact & ~fixed_exact] = np.nan  # What is exact moves by rounding alone.
    # The interval moves with its value, so that it keeps a width.
    short = side * moved[:, VALUE] < side * limit[:, VALUE]
    moved[short] = limit[short, :1] + (moved[short] - moved[short, :1])
    np.copyto(moved, limit, where=side * moved < side * limit)
    np.clip(moved, 0, 1, out=moved)
    moved[fixed_exact & (fixed[:, VALUE] == (side > 0)), LOW:] = np.nan


def reconciled(frequencies: Frequencies, f_s: Estimate, pair: bool) -> Frequencies:
    """Return sampled `frequencies` with an `f_s` that is better known, and the rest in order."""
    scores = as_scores(frequencies._replace(f_s=f_s))
    return as_frequencies(reconcile(scores[None], np.array([pair]))[0])


def as_scores(frequencies: Frequencies) -> Scores:
    return np.array([estimate or (None, None, None) for estimate in frequencies], np.float64)


def as_frequencies(scores: Scores) -> Frequencies:
    """Read the scores of one cluster."""
    estimates = (
        None if math.isnan(value) else Estimate(value, *(() if math.isnan(low) else (low, high)))
        for value, low, high in scores.tolist()
    )
    return Frequencies(*estimates)


def frequency_fields(frequencies: Frequencies) -> dict[str, Any]:
    """Return the four values, the interval of each estimate, and whether all are `exact`."""
    named = frequencies._asdict().items()
    intervals = {f"{f}_interval": [e.low, e.high] for f, e in named if e and e.low is not None}
    return {f: e and e.value for f, e in named} | intervals | {"exact": not intervals}
