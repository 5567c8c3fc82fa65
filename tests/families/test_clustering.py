from fractions import Fraction
from itertools import combinations
from math import inf

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dendrograph as dg
from dendrograph.engine.families.proximity import box_distance
from dendrograph.engine.families.reduction import cut
from dendrograph.loaders.families import clustering
from dendrograph.loaders.families.cliques import diameters
from tests.families.reference import clustered, geometric, heights_of, proximity


@numba.njit
def distance(points, i, j, weights):
    return box_distance(points, i, j, weights)


@st.composite
def tie_heavy(draw):
    outcomes = draw(st.sampled_from([1, 2, 3, 4, 7]))
    values = st.sampled_from(draw(st.sampled_from([(1, 2, 4, 8), (-3, -1, 0, 1, 2), range(8, 14)])))
    point = st.lists(values, min_size=outcomes, max_size=outcomes)
    weights = st.lists(st.sampled_from([1, 1, 5, 0.5]), min_size=outcomes, max_size=outcomes)
    return draw(st.lists(point, min_size=2, max_size=8)), draw(weights)


@pytest.mark.parametrize(
    ("points", "heights"),
    [
        ([100, 110, 130, 200], [0.0909, 0.1923, 0.4333]),
        ([(100, 110), (110, 100), (94.9, 94.9)], [0.1, 0.1]),
        ([(1, 4), (4, 1)], [3]),
        ([(0, 5), (0, 4)], [0.2]),
        ([0, 7], [1]),
        ([0, 0], [0]),
        ([(0, 1), (1, 0)], [inf]),
        ([1, 2, 4], [0.5]),
    ],
)
def test_hand_cases(points, heights):
    assert clustered(points).height[len(points) :] == pytest.approx(heights, abs=5e-5)


def test_the_second_merge_of_the_inversion_is_below_the_first():
    assert distance(np.array([(105, 105), (94.9, 94.9)]), 0, 1, np.ones(2)) == pytest.approx(
        0.0962, abs=5e-5
    )


@settings(max_examples=200)
@given(tie_heavy(), st.randoms())
def test_clustering_is_the_geometric_procedure_in_any_order_and_units(case, rng):
    points, weights = case
    rng.shuffle(points)
    units = [rng.choice([1, 0.1, 3.7e9, -1e-7]) for _ in weights]
    found = heights_of(clustered(np.array(points) * units, weights))
    assert found == pytest.approx(geometric(points, weights), abs=1e-12)


@pytest.mark.parametrize("outcomes", [1, 3, 5])
@pytest.mark.parametrize("digits", [0, 9])
def test_many_points_cluster_as_by_a_search_of_all_pairs(outcomes, digits, monkeypatch):
    monkeypatch.setattr(clustering, "WORK_AT_ONCE", 500)
    points = np.random.default_rng(outcomes).uniform(5, 30, (150, outcomes)).round(digits)
    groups, expected, largest = [frozenset([i]) for i in range(150)], {}, 0
    while len(groups) > 1:
        centres = np.array([points[list(group)].mean(axis=0) for group in groups])
        reach = (abs(centres[:, None] - centres) / centres).max(axis=2)
        np.fill_diagonal(reach, inf)
        largest, owner = max(largest, reach.min()), np.arange(len(groups))
        for i, j in np.argwhere(reach <= reach.min() * (1 + 1e-9) + 1e-12):
            owner[owner == owner[i]] = owner[j]
        groups = [
            frozenset().union(*(groups[i] for i in np.flatnonzero(owner == k))) for k in set(owner)
        ]
        expected |= {group: largest for group in groups if len(group) > 1 and group not in expected}
    assert heights_of(clustered(points)) == pytest.approx(expected)


@pytest.mark.parametrize("weights", [[1], [1, 5, 0.5], [0.01, 100], [1] * 8, [1] * 13])
@pytest.mark.parametrize("kind", ["spread", "signed", "tight", "vast", "tied"])
def test_the_sieve_loses_no_pair(weights, kind):
    rng, shape = np.random.default_rng(0), (300, len(weights))
    points = {
        "spread": rng.lognormal(3, 0.5, shape),
        "signed": rng.normal(1, 1, shape).round(1),
        "tight": 1e6 + rng.random(shape),
        "vast": 10.0 ** rng.integers(-80, 60, shape[1]) * rng.lognormal(0, 2, shape),
        "tied": 2.0 ** rng.integers(9, size=shape),
    }[kind]
    # Outcomes that never vary change no proximity, and with so many all pairs are measured.
    wide = clustered(np.c_[points, np.ones((300, 12))], weights + [1] * 12)
    assert heights_of(clustered(points, weights)) == heights_of(wide)


def test_values_that_cancel_make_a_true_zero():
    points = [("0.1", 10), ("0.2", 10), ("-0.3", 10), (0, 90), (5, 90)]
    exact = [[Fraction(x) for x in point] for point in points]
    found = heights_of(clustered([[float(x) for x in point] for point in points], [100, 1]))
    assert found == pytest.approx(geometric(exact, [100, 1]))


@given(tie_heavy())
def test_proximities_and_diameters_follow_the_formula(case):
    points, weights = (np.array(part, float) for part in case)
    clique = np.arange(len(points)) % 2
    widest = [0, 0]
    for i, j in combinations(range(len(points)), 2):
        found = distance(points, i, j, weights)
        assert found == pytest.approx(proximity(points[i], points[j], weights))
        if clique[i] == clique[j]:
            widest[clique[i]] = max(widest[clique[i]], found)
    assert diameters(points, weights, clique).tolist() == widest


def test_a_cut_keeps_a_merge_at_the_threshold_itself():
    assert cut(clustered([1.2, 1.5]), [0.1999, 0.2]).tolist() == [[0, 1], [0, 0]]
    assert cut(clustered([0.7, 1.0]), [0.3]).tolist() == [[0, 0]]


def test_without_ties_the_tied_linkage_gives_this_tree():
    points = np.random.default_rng(0).uniform(1, 9, (30, 3))
    ours = clustered(points)
    [theirs] = dg.ties(pd.DataFrame(points, ours.labels), linkage="dinf").dendrograms()
    assert heights_of(theirs) == pytest.approx(heights_of(ours))
