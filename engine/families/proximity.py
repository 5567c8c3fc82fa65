"""The d∞* proximity of Fustinoni et al. (2022), reconstructed from their prose.

The box of size r around P reaches `r * w[i] * |P[i]|` each way along outcome i. Two points are at
the smallest r for which the box around one of them holds the other.
"""

from dendrograph.engine.arrays import Floats
from dendrograph.engine.compiled import step

NOISE = 1e-12
"""The proximity is a ratio, so its rounding error is absolute, however small it is."""


@step
def box_distance(points: Floats, i: int, j: int, weights: Floats) -> float:
    """Return the proximity of rows `i` and `j`; infinite if neither box can hold the other."""
    around_i = around_j = 0.0
    for outcome in range(points.shape[1]):
        gap = abs(points[i, outcome] - points[j, outcome])
        around_i = grown(around_i, gap, per_unit(points[i, outcome], weights[outcome]))
        around_j = grown(around_j, gap, per_unit(points[j, outcome], weights[outcome]))
    return min(around_i, around_j)


@step
def per_unit(centre: float, weight: float) -> float:
    """Return the size that a box around `centre` needs for each unit of its reach."""
    return 1.0 / (weight * abs(centre))


@step
def grown(size: float, gap: float, rate: float) -> float:
    """Return the size of a box that also reaches `gap`. 0/0 is NaN, which leaves it as it is."""
    needed = gap * rate
    return needed if needed > size else size


@step
def mean_of(total: float, magnitude: float, count: float) -> float:
    """Return a centroid's coordinate from the sums of its members' values and of their moduli.

    What is left when values cancel depends on the unit, and a box treats 0 apart, so it is 0.
    """
    return 0.0 if abs(total) <= NOISE * magnitude else total / count
