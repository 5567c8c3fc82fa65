import math
import random
from dataclasses import replace

import numpy as np
import pytest

from dendrograph.engine.core.collecting import listed_run
from dendrograph.engine.query import Estimate, Frequencies, parse_cluster
from dendrograph.engine.trees.contrasts import frequencies, subtree_scores
from dendrograph.engine.trees.intervals import mean_interval, reconciled, share_interval
from dendrograph.engine.trees.newick import subtree_texts
from dendrograph.engine.trees.scoring import score, score_tree
from tests import definitions
from tests.definitions import as_collection, as_dendrogram, leaves, newick, parts, random_tree, tree
from tests.trees.cases import all_binary_trees, related_trees


def values(collection, cluster):
    return tuple(e and e.value for e in frequencies(collection, parse_cluster(cluster)))


def subtrees_of(collection):
    nodes = np.arange(collection.subtrees) + len(collection.labels)
    return [tree(text) for text in subtree_texts(collection, nodes)]


@pytest.mark.parametrize(
    ("cluster", "dendrogram", "expected"),
    [
        ("((a,c),d)", "((c,d),a)", (0, 0, 1, 1)),
        ("(((b,c),a),d)", "(((b,c),d),a)", (0, 1 / 3, 1, 1)),  # Equation 8, line 2, is reversed.
        ("(a,b)", "((a,c),b)", (0, 0, 0, 2 / 3)),  # Proposition 0.7(2) fails for f_rs.
    ],
)
def test_the_figures_of_the_paper(cluster, dendrogram, expected):
    assert values(as_collection([tree(dendrogram)]), cluster) == expected


@pytest.mark.parametrize("seed", range(40))
def test_one_cluster_agrees_with_the_definitions(seed):
    rng = random.Random(seed)
    trees = related_trees(rng)
    collection = as_collection(trees)
    labels = collection.labels
    asked = [
        random_tree(rng.sample(labels, rng.randint(2, len(labels))), rng, 3) for _ in range(10)
    ]
    for c in [*asked, *parts(trees[0])]:
        expected = definitions.frequencies(c, trees)
        assert values(collection, newick(c)) == pytest.approx(expected, abs=1e-14)
        as_set = expected if len(leaves(c)) == 2 else (None, None, *expected[2:])
        assert values(collection, leaves(c)) == pytest.approx(as_set, abs=1e-14)


@pytest.mark.parametrize("seed", range(30))
def test_many_subtrees_at_once_agree_with_the_definitions(seed):
    rng = random.Random(seed)
    trees = related_trees(rng, most=12 if seed else 60, items=None if seed else 11)
    collection = as_collection(trees)
    other = as_collection([random_tree(collection.labels, rng, 3), trees[-1]])
    for of in (collection, other):
        expected = np.array([definitions.frequencies(c, trees) for c in subtrees_of(of)])
        scores = subtree_scores(collection, of=of)
        assert scores[:, :, 0] == pytest.approx(expected, abs=1e-14)
        assert np.isnan(scores[:, :, 1:]).all()
        chosen = np.array(rng.choices(range(of.subtrees), k=3))
        some = subtree_scores(collection, chosen + len(of.labels), of)
        assert some[:, :, 0] == pytest.approx(expected[chosen], abs=1e-14)


def test_proposition_1_among_equidistant_items():
    def shapes(n):
        return math.prod(range(1, 2 * n - 2, 2))

    collection = as_collection(all_binary_trees("abcdef"))
    sizes = collection.size[6:]
    expected = [shapes(6 - size + 1) / shapes(6) for size in sizes]
    assert subtree_scores(collection)[:, 0, 0] == pytest.approx(expected)


def test_propositions_2_to_7_on_every_pair_of_small_trees():
    every = as_collection(all_binary_trees("abcde"))
    asked = subtrees_of(every)
    for d in all_binary_trees("abcde"):
        scores = subtree_scores(as_collection([d]), of=every)[:, :, 0]
        for c, (g, rg, s, rs) in zip(asked, scores, strict=True):
            assert (rg > 0) == any(len(leaves(part)) == 2 for part in parts(c) & parts(d))
            assert (rg == 1) == (g == 1)
            assert g <= rg
            assert g <= s <= rs
            assert (rs == 1) == (s == 1)
            assert len(leaves(c)) > 2 or g == rg == s


def test_fractional_weights_leave_a_certain_cluster_at_exactly_one():
    trees = [frozenset([g, "z"]) for g in all_binary_trees("abcd")]
    collection = replace(as_collection(trees), weights=np.random.default_rng(0).random(15))
    assert values(collection, "a,b,c,d") == (None, None, 1, 1)


def test_intervals_hold_the_truth_about_95_times_in_100():
    rng = np.random.default_rng(0)
    for population in ([0, 0, 0, 1], [0.4, 0.5, 1], [0.9] * 99 + [0], [1] * 49 + [0.5]):
        draws = rng.choice(population, (2000, 200))
        low, high = mean_interval(draws.mean(1), (draws**2).mean(1), 200)
        assert ((low <= np.mean(population)) & (np.mean(population) <= high)).mean() > 0.93
    assert share_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.parametrize("seed", range(15))
def test_a_sample_is_marked_and_never_contradicts_the_order(seed):
    rng = random.Random(seed)
    trees = related_trees(rng, items=7)
    sample = as_collection(rng.choices(trees, k=3), sample=True)
    run = replace(listed_run("imported", "t", {}, as_collection(trees)), listed=sample)
    for c in parts(trees[0]) | parts(random_tree(run.labels, rng)):
        found = score(run, parse_cluster(newick(c)))
        assert found.f_s == (pytest.approx(definitions.frequencies(c, trees)[2]), None, None)
        assert found.f_rs.low is not None or found.f_s.value == 1
        g, rg, s, rs = (np.array(e if e.low is not None else [e.value] * 3) for e in found)
        assert (g <= rg).all() and (g <= s).all() and (s <= rs).all()
        assert all(low <= value <= high for value, low, high in (g, rg, rs))


def test_an_exact_zero_or_one_settles_its_neighbours():
    sampled = Frequencies(*[Estimate(0.5, 0.3, 0.7)] * 4)
    assert reconciled(sampled, Estimate(1.0), False).f_rs == Estimate(1.0)
    assert reconciled(sampled, Estimate(0.0), False).f_g == Estimate(0.0)
    assert reconciled(sampled, Estimate(0.4), True)[:3] == (Estimate(0.4),) * 3


def test_a_tree_is_scored_node_by_node():
    trees = [tree("(((a,b),c),d)"), tree("((a,b),(c,d))")]
    run = listed_run("imported", "t", {}, as_collection(trees))
    scores = score_tree(run, as_dendrogram(tree("(((a,c),b),d)")))
    assert np.isnan(scores[:4]).all()
    assert scores[4:, 2, 0].tolist() == [0, 0.5, 1]
