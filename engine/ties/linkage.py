"""What a linkage computes, and what counts as a tie."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.compiled import step
from dendrograph.engine.errors import InputError
from dendrograph.engine.tolerance import TOLERANCE

LINKAGES = ("single", "complete", "average", "weighted", "ward", "centroid", "median", "dinf")
SINGLE, COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN, DINF = range(len(LINKAGES))

MAX_TOLERANCE = 1e-6  # Wider ties are not transitive, and the sweep would miss dendrograms.
MAX_DIGITS = 15


class Rule(NamedTuple):
    """A linkage and its ties. `rounding` is 10^digits, or 0 when ties are not coarse.

    Kernels hold the squares of the distances if `squared`.
    """

    linkage: int
    squared: bool
    tolerance: float
    noise: float
    rounding: float

    @property
    def reducible(self) -> bool:
        """Whether no merge can bring a cluster to a lower level than both its parts had."""
        return self.linkage < WARD or (self.linkage == WARD and not self.rounding)


def make_rule(
    linkage: str, tolerance: float = TOLERANCE, noise: float = 0.0, digits: int | None = None
) -> Rule:
    """Check the options and return their rule."""
    if linkage.lower() not in LINKAGES:
        raise InputError(f"Unknown linkage {linkage!r}. Choose one of {', '.join(LINKAGES)}.")
    if not 0 <= tolerance <= MAX_TOLERANCE:
        raise InputError(
            f"--tolerance is for rounding noise, from 0 to {MAX_TOLERANCE:g}, not {tolerance:g}. "
            "For coarser ties use --digits."
        )
    if digits is not None and abs(digits) > MAX_DIGITS:
        raise InputError(f"--digits runs from -{MAX_DIGITS} to {MAX_DIGITS}, not {digits}.")
    code = LINKAGES.index(linkage.lower())
    rounding = 0.0 if digits is None else 10.0**digits
    return Rule(code, WARD <= code <= MEDIAN, float(tolerance), float(noise), rounding)


@step
def height_of(rule: Rule, distance: float) -> float:
    """Return the height of a merge at a distance as kernels hold it."""
    return math.sqrt(distance) if rule.squared else distance


@step
def noise_top(rule: Rule, distance: float) -> float:
    """Return the greatest distance that differs from this one by rounding noise alone."""
    top = height_of(rule, distance) * (1 + rule.tolerance) + rule.noise
    return max(distance, top * top if rule.squared else top)


@step
def level_top(rule: Rule, distance: float) -> float:
    """Return the greatest distance that ties with this smallest one."""
    top = noise_top(rule, distance)
    scale = rule.rounding * (1 + TOLERANCE)
    if not scale:
        return top
    edge = (np.floor(height_of(rule, distance) * scale + 0.5) + 0.5) / scale * (1 - 1e-15)
    return max(top, float(edge * edge if rule.squared else edge))


@step
def merged_distance(
    linkage: int, ax: float, bx: float, ab: float, a: float, b: float, x: float
) -> float:
    """Return the distance from the union of clusters of sizes `a` and `b` to one of size `x`.

    These are the formulas of Lance and Williams (1967).
    """
    if linkage == SINGLE:
        return min(ax, bx)
    if linkage == COMPLETE:
        return max(ax, bx)
    if linkage == WARD:
        return ((a + x) * ax + (b + x) * bx - x * ab) / (a + b + x)
    share = 0.5 if linkage == WEIGHTED or linkage == MEDIAN else a / (a + b)  # noqa: SIM109
    mean = ax if ax == bx else share * ax + (1 - share) * bx
    return mean if linkage < WARD else max(0.0, mean - share * (1 - share) * ab)


@step
def log_trees(items: int) -> float:
    """Return the logarithm of F(n) = (2n − 3)!!, the number of binary trees on n items."""
    return math.lgamma(2 * items - 1) - math.lgamma(items) - (items - 1) * math.log(2)
