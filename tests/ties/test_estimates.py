"""Estimates past the budget, on inputs whose exact answer is known."""

import random
from functools import cache
from math import comb, factorial

import numpy as np
import pandas as pd
import pytest

import dendrograph as dg
from dendrograph.engine.errors import LimitError
from dendrograph.engine.ties.estimates import count_estimate
from tests.definitions import newick, trees_of
from tests.ties.exhaustive import listed, tie_heavy, ties_of

BITS = pd.DataFrame(np.random.default_rng(5).integers(0, 2, (22, 8))).rename("i{}".format)
LINKAGES = ["single", "complete", "average", "weighted"]


@cache
def truth(linkage):
    result = dg.ties(BITS, metric="hamming", linkage=linkage)
    assert result.exact
    return result


def estimate(linkage, budget=4, seed=0):
    result = dg.ties(BITS, metric="hamming", linkage=linkage, budget=budget, seed=seed)
    assert not result.exact
    return result


@pytest.mark.parametrize("linkage", LINKAGES)
def test_counts_are_unbiased_and_intervals_hold_the_truth(linkage):
    exact = truth(linkage)
    estimates = [estimate(linkage, seed=seed) for seed in range(20)]
    counts = np.array([float(result.count) for result in estimates])
    assert abs(counts.mean() - exact.count) < 4 * counts.std() / np.sqrt(counts.size)
    assert sum(r.count_interval[0] <= exact.count <= r.count_interval[1] for r in estimates) >= 18
    held = []
    for result in estimates:
        table = result.run.clusters
        rows = exact.run.clusters.find_all(table.bits)
        assert (rows >= 0).all()
        assert exact.run.clusters.certain[rows[table.certain]].all()
        true = exact.run.clusters.frequency[rows]
        held += list(((table.low <= true) & (true <= table.high))[~table.certain])
    assert np.mean(held) > 0.9


def test_intervals_shrink_as_the_budget_grows():
    coarse, fine = (estimate("complete", budget).run.clusters for budget in (2, 32))
    assert np.nanmedian(fine.high - fine.low) < np.nanmedian(coarse.high - coarse.low) / 1.5


def test_a_seed_fixes_the_result_in_any_row_order():
    first = estimate("complete")
    again = dg.ties(BITS[::-1], metric="hamming", linkage="complete", budget=4)
    assert (again.count, again.cluster_rows()) == (first.count, first.cluster_rows())
    assert estimate("complete", seed=1).cluster_rows() != first.cluster_rows()


@pytest.mark.parametrize("linkage", [*LINKAGES, "ward"])
def test_what_is_drawn_is_a_dendrogram_and_what_is_proven_is_certain(linkage):
    rng = random.Random(linkage)
    for _ in range(12):
        matrix = tie_heavy(rng, 8)
        exact, thinned = (ties_of(matrix, linkage=linkage, budget=k) for k in (None, 1))
        assert set(trees_of(thinned.run.forest.sample(50, 0))) <= listed(exact)
        proven, certain = (
            {tuple(row["members"]) for row in result.cluster_rows() if row["certain"]}
            for result in (thinned, exact)
        )
        assert exact.items in proven
        assert proven <= certain


@pytest.mark.parametrize("linkage", [*LINKAGES, "ward"])
def test_a_group_far_from_the_rest_stays_exact(linkage):
    grid = [(x + shift, y) for shift in (0, 100) for x in range(4) for y in range(3)]
    table = pd.DataFrame(grid, index=[f"i{i:02}" for i in range(24)])
    result = dg.ties(table, linkage=linkage, budget=2)
    found = result.frequency(result.items[:12])
    assert (result.exact, found.exact, found.f_s, found.f_rs) == (False, True, 1, 1)


def test_all_four_estimated_frequencies_carry_intervals():
    exact, result = truth("average"), estimate("average", 8)
    subtree = newick(
        max(next(iter(trees_of(exact.run.forest.sample(1, 0)))), key=lambda g: len(newick(g)))
    )
    true, found = exact.frequency_row(subtree), result.frequency_row(subtree)
    assert not found["exact"]
    for name in ("f_g", "f_rg", "f_s", "f_rs"):
        low, high = found[f"{name}_interval"]
        assert low <= true[name] <= high


def test_repeats_that_disagree_give_a_wide_interval_and_a_warning():
    _, (low, high) = count_estimate(np.log([1e50, 5e51] * 4), 300, 400)
    assert high > 100 * low
    votes = np.random.default_rng(0).integers(0, 2, (120, 10))
    result = dg.ties(votes, metric="hamming", linkage="complete", budget=1)
    assert any("disagree" in note for note in result.notes)


def test_a_tie_too_large_to_sample_well_has_its_count_within_the_interval():
    # A spider: a centre, and legs of two items each.
    legs = 300
    along = np.r_[0, np.tile([1, 2], legs)]
    leg = np.r_[-1, np.arange(legs).repeat(2)]
    matrix = np.where(leg[:, None] == leg, abs(along[:, None] - along), along[:, None] + along)
    # The centre takes k legs in two steps and the others whole, in any order that allows.
    exact = sum(comb(legs, k) * factorial(legs + k) // 2**k for k in range(legs + 1))
    low, high = ties_of(matrix, linkage="single", budget=16).count_interval
    assert low <= exact <= high


def test_estimated_dendrograms_cannot_be_listed():
    with pytest.raises(LimitError, match="sample"):
        estimate("complete").run.forest.collection()
