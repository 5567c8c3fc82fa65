"""The compiled distances, held to SciPy and to exact arithmetic."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from dendrograph.loaders.tables import metrics
from dendrograph.loaders.tables.metrics import condensed, pair_at
from dendrograph.loaders.tables.options import BIT_METRICS, METRICS

SCIPYS = [metric for metric in METRICS if metric != "tanimoto"]
TO_THE_BIT = ("euclidean", "sqeuclidean", "cityblock", "chebyshev", "hamming", "jaccard", "dice")


def points(metric, count, columns=7):
    rng = np.random.default_rng(count)
    if metric in BIT_METRICS:
        return np.c_[rng.random((count, 10 * columns)) < 0.4, np.ones(count)]
    return rng.integers(1, 40, (count, columns)) / 10


@pytest.mark.parametrize("count", [17, 128, 301])
@pytest.mark.parametrize("metric", SCIPYS)
def test_metrics_are_scipys(metric, count):
    rows = points(metric, count)
    tolerance = 1e-15 if metric in TO_THE_BIT else 1e-10
    np.testing.assert_allclose(condensed(rows, metric), pdist(rows, metric), rtol=tolerance)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "hamming", "braycurtis", "cosine"])
def test_bits_give_the_same_under_metrics_for_numbers(metric):
    rows = points("jaccard", 140)
    np.testing.assert_allclose(condensed(rows, metric), pdist(rows, metric), rtol=1e-12)


@pytest.mark.parametrize("metric", [*TO_THE_BIT, "cosine", "correlation", "tanimoto", "braycurtis"])
def test_row_order_and_threads_change_no_bit(metric, monkeypatch):
    rows = points(metric, 270)
    order = np.random.default_rng(1).permutation(len(rows))
    expected = squareform(condensed(rows, metric))[np.ix_(order, order)]
    monkeypatch.setattr(metrics, "_ALONE_BELOW", 0)
    assert (squareform(condensed(rows[order], metric)) == expected).all()


@pytest.mark.parametrize("offset", [0, 10**3, 10**8, -(10**12)])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_an_offset_neither_loses_nor_invents_a_tie(read, metric, offset):
    tenths = np.random.default_rng(2).integers(0, 9, (60, 3))
    lines = [
        f"{i:02},{','.join(str((10 * offset + x) / 10) for x in row)}"
        for i, row in enumerate(tenths.tolist())
    ]
    found = read("\n".join(["id,x,y,z", *lines]), metric=metric).distances
    exact = pdist(tenths, "sqeuclidean" if metric == "euclidean" else metric)
    tied = np.isclose(found[:, None], found, rtol=1e-12, atol=0)
    assert (tied == (exact[:, None] == exact)).all()


@pytest.mark.parametrize(
    "metric", ["euclidean", "cityblock", "canberra", *TO_THE_BIT[3:], "correlation", "cosine"]
)
def test_pairwise_compares_the_shared_columns(metric):
    rows = points(metric, 12, 9)
    rows[np.random.default_rng(3).random(rows.shape) < 0.15] = np.nan
    expected = []
    for x, y in combinations(rows, 2):
        shared = ~np.isnan(x + y)
        power = {"euclidean": 0.5, "cityblock": 1, "canberra": 1}.get(metric, 0)
        expected.append(pdist([x[shared], y[shared]], metric)[0] / shared.mean() ** power)
    np.testing.assert_allclose(condensed(rows, metric), expected, rtol=1e-10)


def test_mahalanobis_needs_independent_columns(refusal):
    rows = points("euclidean", 20, 2)
    assert "follows from" in refusal(np.c_[rows, rows.sum(axis=1)], metric="mahalanobis")


def test_places_in_a_condensed_matrix():
    assert [pair_at(place, 5) for place in range(10)] == list(combinations(range(5), 2))
