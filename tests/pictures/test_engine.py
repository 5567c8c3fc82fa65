from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import dendrograph as dg
from dendrograph.engine.pictures import cooccurrence, spans
from dendrograph.engine.pictures.differences import differences, farthest
from dendrograph.engine.pictures.layout import lay_out
from dendrograph.engine.pictures.support import node_bits, support_of
from tests.pictures.cases import iris, ladder


def members(tree):
    below = [set() for _ in tree.parent]
    for item, label in enumerate(tree.labels):
        node = item
        while node >= 0:
            below[node].add(label)
            node = tree.parent[node]
    return list(map(frozenset, below))


def random_tree(rng, items):
    points = rng.exponential(size=(items, 2)) ** 2
    return dg.Dendrogram.from_linkage(linkage(points, rng.choice(["single", "ward"])))


@pytest.mark.parametrize("seed", range(30))
def test_a_layout_keeps_each_cluster_together_within_its_rows(seed):
    rng = np.random.default_rng(seed)
    items, rows = rng.integers(2, 70), rng.integers(2, 40)
    tree = random_tree(rng, items)
    rank = rng.permutation(items) if seed % 2 else None
    layout = lay_out(tree, rows, rng.random(tree.parent.size) < 0.1, rank)
    labels = np.array(tree.labels)[layout.order]
    for first, size, cluster in zip(layout.first, layout.size, members(tree), strict=True):
        assert set(labels[first : first + size]) == cluster
    assert layout.rows == items if items <= rows else layout.rows <= rows
    assert (np.diff(layout.y[layout.order]) > 0).all()


def test_a_star_folds_too():
    star = dg.Dendrogram.from_newick(f"({','.join(f'i{i}' for i in range(500))});")
    assert 18 <= lay_out(star, 20, np.zeros(501)).rows <= 20


@pytest.mark.parametrize("result", [iris, ladder])
def test_folding_leaves_the_uncertain_branches_open(result):
    found = support_of(result().run, "f_s")
    layout = lay_out(found.tree, 50, ~found.certain)
    assert (~found.certain).any() and layout.open[~found.certain].all()


@pytest.mark.parametrize("seed", range(10))
def test_differences_agree_with_the_sets_of_clusters(seed):
    rng = np.random.default_rng(seed)
    found = differences(random_tree(rng, 7), random_tree(rng, 6))
    one, other = map(members, found.trees)
    assert found.private[0].tolist() == [cluster not in other for cluster in one]
    assert found.private[1].tolist() == [cluster not in one for cluster in other]
    parents = zip(*(tree.parent[:6] for tree in found.trees), strict=True)
    assert found.moved.tolist() == [one[a] != other[b] for a, b in parents]


def test_unrooted_trees_that_differ_in_their_roots_alone_are_alike():
    trees = map(dg.Dendrogram.from_newick, ["(((a,b),c),(d,e));", "(((e,d),c),(b,a));"])
    assert not np.concatenate(differences(*trees, rooted=False).private).any()


def test_the_farthest_dendrogram_is_as_far_as_any():
    result = dg.ties(np.arange(8))
    own = set(members(result.representative()))
    most = max(len(own ^ set(members(tree))) for tree in result.dendrograms())
    assert len(own ^ set(members(farthest(result.run, result.representative())))) == most


@pytest.mark.parametrize("criterion, limit", [("maxclust", 3), ("maxclust", 7), ("distance", 1.6)])
def test_cooccurrence_agrees_with_cutting_each_dendrogram_in_scipy(criterion, limit):
    result = dg.ties([0, 1, 2, 3, 4, 9, 10, 11.0])
    cuts = [fcluster(tree.to_linkage(), limit, criterion) for tree in result.dendrograms()]
    found = cooccurrence.cooccurrence(result.run, limit, limit if criterion == "distance" else None)
    assert found.draws == 0
    for a, b in combinations(range(8), 2):
        assert found.shares[a, b] == pytest.approx(np.mean([cut[a] == cut[b] for cut in cuts]))


def test_cooccurrence_of_many_dendrograms_is_an_estimate(monkeypatch):
    run = dg.ties(np.arange(8)).run
    exact = cooccurrence.cooccurrence(run, 4)
    monkeypatch.setattr(cooccurrence, "MOST_TREES", 3)
    found = cooccurrence.cooccurrence(run, 4)
    assert found.draws == 1000 and found.shares == pytest.approx(exact.shares, abs=0.06)


def test_the_interval_of_a_branch_below_the_floor_reaches_down_to_zero():
    run = dg.ties(np.eye(20)).run
    found = support_of(run, "f_s")
    hidden = run.clusters.find_all(node_bits(found.tree)) < 0
    assert hidden.any() and (found.scores[20:][hidden, 2, 1:] == [0, run.clusters.floor]).all()


def test_spans_give_back_the_members():
    table = iris().run.clusters
    order = np.random.default_rng(0).permutation(150)
    for row, ends in spans.spans_of(table.bits, order, np.arange(len(table))).items():
        items = np.concatenate([order[a:b] for a, b in zip(ends[::2], ends[1::2], strict=True)])
        assert [table.labels[item] for item in sorted(items)] == table.members(row)
