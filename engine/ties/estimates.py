"""Intervals from independent repeats of a sweep that thinned its worlds."""

import math
from decimal import Decimal

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.trees.intervals import share_interval

_DIGITS = 4
# Both were set by `benchmarks.calibration`. The repeats are skewed, so Student's 0.975 would hold
# the truth less than 95% of the time; and some clusters are met far more unevenly than the mean.
_QUANTILE = 0.99
_UNEVEN = 5


def _t(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(freedom, 1), _QUANTILE))


def repeat_weights(log_counts: Floats, power: float = 1.0) -> Floats:
    """Weigh each repeat by a power of the number of dendrograms that it stands for."""
    weights: Floats = np.exp(np.maximum(power * (log_counts - log_counts.max()), -600))
    return weights / float(weights.sum())


def effective(weights: Floats) -> float:
    """Return how many repeats of equal weight would be as good."""
    return 1 / float(weights @ weights)


def pooling_weights(log_counts: Floats) -> Floats:
    """Weigh the repeats by their counts, evened out until they are worth half their number.

    Otherwise one lucky repeat would decide everything. Intervals cover both weightings.
    """
    power = 1.0
    while effective(weights := repeat_weights(log_counts, power)) < log_counts.size / 2:
        power *= 0.9
    return weights


def count_estimate(
    log_counts: Floats, budget: int, items: int, shortfall: float = 0.0
) -> tuple[int, tuple[int, int]]:
    """Return the mean of the repeats' counts, and its 95% interval.

    Each count is unbiased, but their law is nearly log-normal: when it is wide, most fall short.
    So the interval covers both Student's for the mean and Cox's for a log-normal mean. It reaches
    higher by the logarithm `shortfall`, which the repeats found within themselves.
    """
    repeats, t = log_counts.size, _t(log_counts.size - 1)
    scaled = np.exp(log_counts - log_counts.max())
    mean = log_counts.max() + math.log(scaled.mean())
    # Repeats that agree may all have missed a world that is rare at this budget.
    missed = 1 / (repeats * budget) + 1 / budget**2
    half = t * scaled.std(ddof=1) / scaled.mean() / math.sqrt(repeats) + missed
    spread = log_counts.var(ddof=1)
    cox = log_counts.mean() + spread / 2
    cox_half = t * math.sqrt(spread / repeats + spread**2 / (2 * repeats - 2))
    every = math.fsum(math.log(odd) for odd in range(1, 2 * items - 2, 2))
    low = max(min(mean - half, cox - cox_half), mean - math.log(40))  # Markov's inequality.
    high = min(max(mean + half, cox + cox_half) + shortfall, every)
    bounds = _integer(low, "ROUND_FLOOR"), _integer(high, "ROUND_CEILING")
    return min(max(_integer(mean, "ROUND_HALF_EVEN"), bounds[0]), bounds[1]), bounds


def _integer(logarithm: float, rounding: str) -> int:
    value = Decimal(float(logarithm)).exp()
    unit = Decimal(10) ** max(0, value.adjusted() + 1 - _DIGITS)
    return max(1, int((value / unit).to_integral_value(rounding) * unit))


def worth_in_draws(values: Floats) -> float:
    """Return how many independent dendrograms one repeat is worth, from many clusters' `f_s`.

    `values` has a row for each repeat.
    """
    mean = values.mean(axis=0)
    between = float(values.var(axis=0, ddof=1).sum())
    return max(1.0, float((mean * (1 - mean)).sum()) / max(between, 1e-12) / _UNEVEN)


def frequency_estimates(
    values: Floats, log_counts: Floats, worth: float
) -> tuple[Floats, Floats, Floats]:
    """Pool the rows of `values`, one a repeat. Return the frequencies and their 95% bounds.

    Student's interval is too narrow for a cluster that few repeats meet, or few lack, so the
    bounds also cover Wilson's for the draws that the repeats are `worth`.
    """
    pooled = np.clip(pooling_weights(log_counts) @ values, 0, 1)
    low, high = pooled, pooled
    for weights in (pooling_weights(log_counts), repeat_weights(log_counts)):
        repeats, mean = effective(weights), np.clip(weights @ values, 0, 1)
        variance = weights**2 @ (values - mean) ** 2 * repeats / max(repeats - 1, 1e-9)
        half = _t(repeats - 1) * np.sqrt(variance)
        rare = share_interval(mean, repeats * worth)
        low = np.minimum.reduce([low, mean - half, rare[0]])
        high = np.maximum.reduce([high, mean + half, rare[1]])
    return pooled, np.maximum(low, 0), np.minimum(high, 1)
