"""Many draws of columns at once, held to one at a time."""

import numpy as np
import pytest

from dendrograph.loaders.stability.columns import drawn_distances
from dendrograph.loaders.tables.metrics import COMPILED, condensed
from dendrograph.loaders.tables.options import BIT_METRICS


@pytest.mark.parametrize("metric", [*COMPILED, "canberra"])
@pytest.mark.parametrize(("columns", "size"), [(3, 3), (8, 4), (21, 30)])
def test_weighted_sums_are_the_distances_over_the_drawn_columns(metric, columns, size):
    rng = np.random.default_rng(0)
    points = rng.integers(4, size=(9, columns)) * 10.0 ** rng.integers(-2, 3, size=(9, 1))
    points[:, 0], points[8], points[7] = np.arange(9) + 500, 1e-3, 1e-3
    points[7:, 1] = 5
    points = (points > 1.5) * 1.0 if metric in BIT_METRICS else points
    drawn = rng.integers(columns, size=(70, size))
    expected = [condensed(points.take(each, axis=1), metric) for each in drawn]
    found = drawn_distances(points, metric, drawn)
    angle = metric in ("cosine", "correlation")
    np.testing.assert_allclose(found, expected, rtol=1e-13, atol=2e-13 * angle)
    assert not np.nansum(found[:, -1])


def test_equal_distances_stay_equal_far_from_the_origin():
    rng = np.random.default_rng(0)
    points = 2.0**40 + np.arange(12)[:, None] * rng.integers(1, 99, size=20) / 8
    found = drawn_distances(points, "euclidean", rng.integers(20, size=(100, 20)))
    assert {len(set(distances)) for distances in found.tolist()} == {11}
