"""A table of few columns is clustered without its matrix, to the same result."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist

import dendrograph as dg
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables import metrics
from dendrograph.loaders.tables.proximities import TableOptions, read_proximities
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.run import tie_run

REDUCIBLE = ["single", "complete", "average", "weighted", "ward"]


def both_ways(values, metric="euclidean", **options):
    proximities = read_proximities(values, TableOptions(metric=metric, observations=True))
    chained = tie_run(proximities, TieOptions(**options))
    assert "distances" not in vars(proximities)
    return chained, tie_run(
        replace(proximities, source=proximities.distances), TieOptions(**options)
    )


def assert_alike(one, other):
    assert (one.dendrograms, one.same_as, one.notes) == (
        other.dendrograms,
        other.same_as,
        other.notes,
    )
    assert {tie.clusters for tie in one.ties} == {tie.clusters for tie in other.ties}
    rows = other.clusters.find_all(one.clusters.bits)
    assert sorted(rows) == list(range(len(other.clusters)))
    for column in ("frequency", "min_height", "max_height"):
        expected = getattr(other.clusters, column)[rows]
        assert getattr(one.clusters, column) == pytest.approx(expected, rel=1e-9, abs=1e-12)


def random_case(rng):
    """Return a table with few ties or many, perhaps far from 0 or with repeats, and options."""
    items, columns = int(rng.integers(2, 45)), int(rng.integers(3, 10))
    values = rng.integers(1, rng.choice([12, 40, 10**9]), size=(items, columns)) / 10
    values[:, 0] = values[:, 1:].max(axis=1) + 1
    if rng.random() < 0.3:
        values = values[rng.integers(items, size=items)]
    metric = str(rng.choice(["euclidean", "sqeuclidean", "cityblock", "correlation", "cosine"]))
    if metric == "euclidean" and rng.random() < 0.5:
        values += 1e8
    return values, metric


@pytest.mark.parametrize("method", REDUCIBLE)
def test_chains_and_the_matrix_give_the_same_dendrograms(method, monkeypatch):
    monkeypatch.setattr(metrics, "_MANY_ITEMS", 2)
    rng, tied, repeated = np.random.default_rng(0), 0, 0
    for case in range(120):
        digits = {"digits": 2} if case % 6 == 0 and method != "ward" else {}
        one, other = both_ways(*random_case(rng), linkage=method, budget=32, **digits)
        if other.dendrograms_interval is None:
            assert_alike(one, other)
            tied, repeated = tied + (one.dendrograms > 1), repeated + bool(one.same_as)
    assert tied > 10
    assert repeated > 10


@pytest.mark.parametrize("method", REDUCIBLE)
@pytest.mark.parametrize("shape", ["cloud", "widening", "narrowing", "twins"])
def test_large_tables_match_scipy(method, shape):
    rng, gaps = np.random.default_rng(1), 1.01 ** np.arange(700)
    values = {
        "cloud": rng.normal(size=(700, 5)),
        "widening": np.cumsum(gaps)[:, None],
        "narrowing": np.cumsum(gaps[::-1])[:, None],
        "twins": rng.normal(size=(350, 5)).repeat(2, axis=0) + rng.normal(size=(700, 5)) / 1e3,
    }[shape]
    result = dg.ties(pd.DataFrame(values).rename(index="i{:03}".format), linkage=method)
    assert result.count == 1
    found = cophenet(next(result.dendrograms()).to_linkage())
    np.testing.assert_allclose(found, cophenet(linkage(pdist(values), method)), rtol=1e-9)


def test_rounded_measurements_keep_their_ties_and_repeats():
    values = np.random.default_rng(2).normal(0, 3, size=(900, 3)).round(1)
    values[[5, 300, 899]] = values[17]
    one, other = both_ways(values)
    assert one.dendrograms > 1
    assert {"5", "300", "899"} <= one.same_as.keys()
    assert_alike(one, other)


def test_squares_that_vanish_are_still_refused():
    values = np.random.default_rng(3).normal(size=(600, 2))
    values[:2] = [[0, 0], [0, 1e-158]]
    with pytest.raises(InputError, match="too small"):
        dg.ties(values, metric="cityblock", linkage="ward")


@pytest.mark.parametrize(
    "scheme", [{"bootstrap": 6}, {"jackknife": 6}, {"noise": 0.1, "replicates": 6}]
)
def test_replicates_are_the_same_without_their_matrices(scheme, monkeypatch):
    values = np.random.default_rng(4).normal(size=(520, 6))
    chained = dg.stability(values, **scheme).run.clusters
    monkeypatch.setattr(metrics, "_MANY_ITEMS", 1000)
    plain = dg.stability(values, **scheme).run.clusters
    rows = plain.find_all(chained.bits)
    assert sorted(rows) == list(range(len(plain)))
    assert chained.frequency.tolist() == plain.frequency[rows].tolist()


def test_chains_that_ties_stop_half_way_leave_the_rest_to_the_matrix():
    rng = np.random.default_rng(5)
    values = rng.normal(size=(1500, 3)).repeat(4, axis=0)
    values[::7] += rng.normal(size=values[::7].shape)
    one, other = both_ways(values)
    assert len(one.same_as) > 3000
    assert_alike(one, other)
