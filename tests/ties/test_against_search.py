"""The forest against exhaustive search in exact arithmetic."""

import random
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import squareform

import dendrograph as dg
from dendrograph.engine.ties.forest import TieForest
from tests import definitions
from tests.definitions import leaves, newick, parts, random_tree, trees_of
from tests.ties import exhaustive
from tests.ties.exhaustive import dendrograms, listed, tie_heavy, ties_of

REDUCIBLE = ("single", "complete", "average", "weighted", "ward")
LINKAGES = (*REDUCIBLE, "centroid", "median")


def check_table(result, expected):
    holding = Counter(leaves(g) for tree in expected for g in parts(tree))
    rows = result.cluster_rows()
    assert result.exact
    assert result.count == len(expected)
    assert {frozenset(row["members"]): row["f_s"] for row in rows} == pytest.approx(
        {cluster: count / len(expected) for cluster, count in holding.items()}
    )
    certain = {frozenset(row["members"]) for row in rows if row["certain"]}
    assert certain == {cluster for cluster, count in holding.items() if count == len(expected)}


@pytest.mark.parametrize("linkage", LINKAGES)
def test_dendrograms_and_clusters_are_those_of_the_search(linkage):
    rng = random.Random(linkage)
    for case in range(40):
        matrix = tie_heavy(rng, 8 if linkage != "single" and case % 4 == 0 else 6)
        expected = set(dendrograms(matrix, linkage))
        result = ties_of(matrix, linkage=linkage)
        assert listed(result) == expected, matrix
        check_table(result, expected)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_coarse_ties_are_those_of_the_search(linkage):
    rng = random.Random(linkage)
    for _ in range(25):
        matrix = tie_heavy(rng, 6, values=(1.1, 1.2, 1.4, 1.5, 1.7, 2.3, 2.6))
        expected = set(dendrograms(matrix, linkage, digits=0))
        result = ties_of(matrix, linkage=linkage, digits=0)
        assert listed(result) == expected, matrix
        check_table(result, expected)


def test_dinf_alternatives_are_those_of_the_search():
    rng, counts = random.Random(0), []
    for _ in range(25):
        grid = [(x, y) for x in (1, 2, 4, 8) for y in (1, 2, 4)]
        points = dict(zip("abcdef", rng.sample(grid, 6), strict=True))
        exact = {x: np.array([Fraction(v) for v in point]) for x, point in points.items()}
        expected = exhaustive.chances(frozenset(points), partial(exhaustive.box_distance, exact))
        assert listed(dg.ties(pd.DataFrame(points).T, linkage="dinf")) == set(expected)
        counts.append(len(expected))
    assert max(counts) > 3


@pytest.mark.parametrize("linkage", LINKAGES)
def test_row_order_changes_nothing_and_scipys_tree_is_among_ours(linkage):
    rng = random.Random(linkage)
    for _ in range(15):
        matrix = tie_heavy(rng, 7, values=(2, 3, 4))
        ours = ties_of(matrix, linkage=linkage)
        order = rng.sample(list(matrix), len(matrix))
        shuffled = matrix.loc[order, order]
        assert ties_of(shuffled, linkage=linkage).cluster_rows() == ours.cluster_rows()
        nodes, heights = list(order), {}
        for a, b, height, _ in scipy_linkage(squareform(shuffled.to_numpy(float)), linkage):
            nodes.append(frozenset([nodes[int(a)], nodes[int(b)]]))
            heights[nodes[-1]] = height
        collection = ours.run.collection
        tree = collection.dendrogram(list(trees_of(collection)).index(nodes[-1]))
        assert sorted(tree.height[len(order) :]) == pytest.approx(sorted(heights.values()))


def check_contrasts(result, expected, rng, queries):
    for query in range(queries):
        if query % 2:
            subtree = rng.choice(sorted(parts(rng.choice(expected)), key=newick))
        else:
            subtree = random_tree(
                rng.sample(result.items, rng.randint(2, len(result.items))), rng, 3
            )
        row = result.frequency_row(newick(subtree))
        found = [row[name] for name in ("f_g", "f_rg", "f_s", "f_rs")]
        assert found == pytest.approx(definitions.frequencies(subtree, expected)), newick(subtree)
        assert row["exact"]


@pytest.mark.parametrize("linkage", REDUCIBLE)
def test_the_four_frequencies_are_the_definitions(linkage):
    rng = random.Random(linkage)
    for _ in range(15):
        matrix = tie_heavy(rng, 6)
        expected = sorted(dendrograms(matrix, linkage), key=newick)
        check_contrasts(ties_of(matrix, linkage=linkage), expected, rng, 6)


def test_a_symbolic_clique_answers_as_its_listed_trees_do():
    matrix = exhaustive.equidistant(9) * 2
    matrix.iloc[0, 1] = matrix.iloc[1, 0] = 1
    matrix.iloc[8, :8] = matrix.iloc[:8, 8] = 5
    result = ties_of(matrix)
    assert len(result.run.forest.circuit.cluster) == 3
    expected = sorted(listed(result), key=newick)
    assert len(expected) == 10_395
    check_table(result, expected)
    check_contrasts(result, expected, random.Random(0), 4)


def test_a_packed_forest_comes_back_whole():
    result = ties_of(tie_heavy(random.Random(3), 8, values=(1, 2)))
    forest = TieForest.unpack(result.run.forest.pack(), result.items)
    assert forest.count == result.count > 1
    assert set(trees_of(forest.collection())) == listed(result)
    assert forest.subtree_bound >= forest.collection().subtrees


@pytest.mark.parametrize("table", [exhaustive.on_a_line(0, 1, 2, 3, 4, 5), np.eye(7)])
def test_samples_are_uniform(table):
    forest = dg.ties(table, observations=True).run.forest
    draws = 30 * forest.count
    weights = forest.sample(draws, 0).weights
    assert weights.size == forest.count
    chi_square = ((weights - 30) ** 2 / 30).sum()
    assert abs(chi_square - forest.count) < 5 * (2 * forest.count) ** 0.5


@pytest.mark.parametrize("linkage", ["single", "average", "centroid"])
def test_random_weighting_gives_the_chances_of_fair_tie_breaks(linkage):
    rng = random.Random(linkage)
    for _ in range(3):
        matrix = tie_heavy(rng, 6)
        expected = Counter()
        for tree, chance in dendrograms(matrix, linkage).items():
            expected.update({leaves(g): float(chance) for g in parts(tree)})
        result = ties_of(matrix, linkage=linkage, weighting="random", budget=1500)
        found = Counter({frozenset(row["members"]): row["f_s"] for row in result.cluster_rows()})
        assert set(found) <= set(expected)
        assert max(abs(found[cluster] - expected[cluster]) for cluster in expected) < 0.05
