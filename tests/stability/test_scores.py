"""The kernels and the fit, held to plain versions of themselves."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist
from scipy.stats import norm

from dendrograph.engine.core.cluster_table import item_bits
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.stability.multiscale import multiscale_scores
from dendrograph.engine.stability.subsamples import Subsample, consensus_matrix, pair_shares
from dendrograph.engine.stability.tied import fill_tied
from dendrograph.engine.stability.untied import fill_untied
from dendrograph.engine.ties.linkage import make_rule

SCALES = np.arange(5, 15) / 10


def labels(count):
    return tuple(f"{i:03}" for i in range(count))


def scipy_clusters(matrix, items):
    nodes = [frozenset([item]) for item in items]
    for a, b in matrix[:, :2].astype(int):
        nodes.append(nodes[a] | nodes[b])
    return nodes[len(items) :]


def at_random(count, distances, method, seeds):
    trees, rows = Stack.empty(labels(count), len(seeds)), np.arange(len(seeds))
    fill_tied(trees, np.array(distances), make_rule(method), rows, seeds)
    return trees


@pytest.mark.parametrize("method", ["single", "average", "ward", "centroid"])
def test_a_tied_replicate_does_not_depend_on_its_batch(method):
    rng = np.random.default_rng(0)
    distances = [pdist(rng.integers(top, size=(40, 3))) for top in (9, 2, 10**9, 1, 3, 3)]
    distances.insert(2, np.ones(780))  # More tied pairs than there is room for at first.
    together = at_random(40, distances, method, range(7))
    for seed, own in enumerate(distances):
        alone = at_random(40, [own], method, [seed])[0]
        assert together[seed].parent.tolist() == alone.parent.tolist()
        assert together[seed].height.tolist() == alone.height.tolist()


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted", "ward"])
def test_the_quick_path_gives_the_only_dendrogram_or_none(method):
    rng, given = np.random.default_rng(0), 0
    for case in range(300):
        count = int(rng.integers(2, 12 if case % 10 else 90))
        distances = pdist(rng.integers(rng.choice([3, 12, 10**9]), size=(count, 2)))
        quick = Stack.empty(labels(count), 1)
        if fill_untied(quick, distances[None], make_rule(method))[0]:
            given += 1
            others = at_random(count, [distances] * 6, method, range(6))
            assert collect(Stack.joined([quick, others])).roots.size == 1
            assert np.sort(quick[0].height) == pytest.approx(np.sort(others[0].height))
    assert 100 < given < 280


def test_the_fit_recovers_planted_distance_and_curvature():
    v, c = np.array([[-1.0], [0.5], [-2.0]]), np.array([[0.3], [0.2], [0.9]])
    shares = norm.sf(v * np.sqrt(SCALES) + c / np.sqrt(SCALES))
    scores = multiscale_scores(shares, SCALES, 1000)
    assert scores["au"] == pytest.approx(norm.sf(v - c).ravel())
    assert scores["bp"] == pytest.approx(norm.sf(v + c).ravel())
    assert scores["au_fit"] == pytest.approx(1)


def test_the_fit_is_that_of_pvclust():
    """The expected values are those of `msfit` in pvclust 2.2."""
    counts = [
        [412, 455, 470, 520, 531, 560, 601, 598, 640, 655],
        [930, 960, 981, 990, 994, 998, 999, 1000, 1000, 1000],
    ]
    scores = multiscale_scores(np.array(counts) / 1000, SCALES, 1000)
    assert scores["au"] == pytest.approx([0.885049080, 0.99998465779])
    assert scores["bp"] == pytest.approx([0.568413149, 0.99717554753])
    assert scores["au_fit"] == pytest.approx([0.847450618, 0.96478875083])


def test_the_interval_of_au_holds_the_truth():
    truth = norm.sf(-0.8 * np.sqrt(SCALES) + 0.4 / np.sqrt(SCALES))
    shares = np.random.default_rng(0).binomial(1000, truth, (1000, 10)) / 1000
    scores = multiscale_scores(shares, SCALES, 1000)
    held = (scores["au_low"] < norm.sf(-1.2)) & (norm.sf(-1.2) < scores["au_high"])
    assert 0.93 < held.mean() < 0.97


def test_shares_that_cannot_be_fitted_still_carry_an_interval():
    scores = multiscale_scores(np.array([[1.0] * 10, [0.0] * 10]), SCALES, 100)
    assert scores["au"].tolist() == [1, 0]
    assert scores["au_low"][0] < 1
    assert scores["au_high"][1] == 1


def test_subsample_scores_are_their_definitions():
    rng = np.random.default_rng(1)
    points = rng.random((70, 3))
    clusters = scipy_clusters(linkage(points, "average"), range(70))
    bits = np.array([item_bits(cluster, 70) for cluster in clusters])
    samples, together, drawn = [], np.zeros((70, 70)), np.zeros((70, 70))
    for _ in range(12):
        items = np.sort(rng.permutation(70)[:56])
        matrix = linkage(points[items], "average")
        sample = Subsample(items, at_random(56, [pdist(points[items])], "average", [0])[0].parent)
        cut = cut_tree(matrix, 4).ravel()
        groups = [set(items[cut == k]) for k in range(4)]
        left = [cluster & set(items) for cluster in clusters]
        for rivals, count in ((scipy_clusters(matrix, items), None), (groups, 4)):
            best = [
                max(len(c & g) / len(c | g) for g in rivals) if len(c) > 1 else np.nan for c in left
            ]
            np.testing.assert_allclose(sample.best_jaccard(bits, count), best)
        pairs = [[any({a, b} <= g for g in groups) for a, b in combinations(c, 2)] for c in left]
        shares = [np.mean(each) if each else np.nan for each in pairs]
        np.testing.assert_allclose(pair_shares(sample, bits, 4), shares)
        samples.append(sample)
        together[np.ix_(items, items)] += cut[:, None] == cut
        drawn[np.ix_(items, items)] += 1
    np.testing.assert_allclose(consensus_matrix(samples, 70, 4), together / drawn)
