import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy

from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.errors import InputError
from dendrograph.engine.trees import conversions
from dendrograph.engine.trees.consensus import consensus, representative
from dendrograph.engine.trees.newick import tree_newick
from dendrograph.engine.trees.scoring import score_tree
from tests.definitions import as_collection, as_dendrogram, leaves, parts, tree, trees_of
from tests.trees.cases import related_trees


def run_of(trees):
    return listed_run("imported", "trees", {}, as_collection(trees))


def shape(dendrogram):
    assert (dendrogram.parent[:-1] > np.arange(dendrogram.parent.size - 1)).all()
    return next(iter(trees_of(collect([dendrogram]))))


def clusters(g):
    return set(map(leaves, parts(g)))


@pytest.mark.parametrize("seed", range(40))
def test_consensus_trees_and_the_representative_agree_with_their_definitions(seed):
    trees = related_trees(random.Random(seed))
    run, held = run_of(trees), Counter(c for g in trees for c in clusters(g))
    assert clusters(shape(consensus(run, "strict"))) == {c for c in held if held[c] == len(trees)}
    assert clusters(shape(consensus(run))) == {c for c in held if 2 * held[c] > len(trees)}
    greedy = set()
    for c in sorted(held, key=lambda c: (-held[c], len(c), sorted(c))):
        if all(c <= d or d <= c or not c & d for d in greedy):
            greedy.add(c)
    assert clusters(shape(consensus(run, "greedy"))) == greedy
    distance = {g: sum(len(clusters(g) ^ clusters(h)) for h in trees) for g in trees}
    assert distance[shape(representative(run))] == min(distance.values())


def test_a_consensus_has_mean_heights_and_a_representative_has_scores():
    run = run_of([tree("(((a,b),c),d)")] * 2 + [tree("((a,b),(c,d))")])
    assert tree_newick(consensus(run, "strict")) == "((a:1,b:1):2,c:3,d:3);"
    dendrogram = representative(run)
    scores = score_tree(run, dendrogram)
    assert tree_newick(dendrogram) == "(((a:1,b:1):1,c:2):1,d:3);"
    assert scores[4:, 2, 0] == pytest.approx([1, 2 / 3, 1])


@pytest.mark.parametrize("method", ["average", "centroid"])
def test_a_linkage_matrix_comes_back_as_it_went_in(method):
    matrix = hierarchy.linkage(np.random.default_rng(1).random((60, 4)), method)
    labels = [f"{i:02}" for i in range(60)]
    back = conversions.to_linkage(conversions.from_linkage(matrix, labels))
    assert hierarchy.is_valid_linkage(back)
    assert np.array_equal(hierarchy.cophenet(back), hierarchy.cophenet(matrix))
    assert method == "centroid" or np.array_equal(back, matrix)


def test_a_wide_node_becomes_merges_at_one_height():
    matrix = conversions.to_linkage(as_dendrogram(tree("((a,b,c),d)")))
    assert matrix.tolist() == [[0, 1, 2, 2], [2, 4, 2, 3], [3, 5, 3, 4]]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 1, 2], [1, 2, 2, 3]], "Row 2 .* joins 1"),
        ([[1, 2, 1, 2], [3, 4, 2, 3]], "Row 2 .* joins 4"),
        ([[0, 1, np.nan, 2]], "height nan"),
        ([[0, 1, 1]], "four columns"),
    ],
)
def test_a_broken_linkage_matrix_is_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        conversions.from_linkage(matrix)


def test_networkx_round_trip_and_nodes_with_one_child():
    dendrogram = as_dendrogram(tree("((a,b,c),(d,e))"))
    back = conversions.from_networkx(conversions.to_networkx(dendrogram))
    assert tree_newick(back) == tree_newick(dendrogram)
    chain = nx.DiGraph([(0, 1), (1, 2), (1, "c"), (2, 3), (3, "b"), (3, "a")])
    assert tree_newick(conversions.from_networkx(chain)) == "((a,b),c);"
