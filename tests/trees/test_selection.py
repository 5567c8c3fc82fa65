import random
from collections import Counter

import numpy as np
import pytest

from dendrograph.engine.errors import InputError
from dendrograph.engine.query import parse_cluster
from dendrograph.engine.trees.contrasts import frequencies, subtree_scores
from dendrograph.engine.trees.selection import relabelled, restricted, sample_of, unrooted
from tests.definitions import as_collection, parts, random_tree, tree, trees_of
from tests.trees.cases import pruned, related_trees, splits


def held_splits(collection):
    held = Counter()
    for g, weight in trees_of(collection).items():
        assert collection.root_item in g and len(g) == 2
        held[splits(g)] += weight
    assert len(held) == collection.roots.size
    return held


def test_clusters_that_become_equal_count_once():
    small = restricted(as_collection([tree("(((A,B),X),C)")]), "ABC")
    assert trees_of(small) == {tree("((A,B),C)"): 1}
    assert small.clusters.frequency.tolist() == [1, 1]
    assert small.height.tolist() == [0, 0, 0, 1, 3]


@pytest.mark.parametrize("seed", range(40))
def test_restriction_is_pruning_each_tree(seed):
    rng = random.Random(seed)
    trees = related_trees(rng)
    collection = as_collection(trees)
    kept = rng.sample(collection.labels, rng.randint(2, len(collection.labels)))
    expected = [pruned(g, kept) for g in trees]
    small = restricted(collection, kept)
    assert trees_of(small) == Counter(expected)
    assert small.subtrees == len(set().union(*map(parts, expected)))
    assert held_splits(restricted(unrooted(collection), kept)) == Counter(map(splits, expected))


@pytest.mark.parametrize("seed", range(40))
def test_an_unrooted_collection_counts_either_side_of_a_split(seed):
    rng = random.Random(seed)
    trees = related_trees(rng)
    rooted = as_collection(trees)
    labels = rooted.labels
    collection = unrooted(rooted, rng.choice(labels))
    assert held_splits(collection) == Counter(map(splits, trees))
    other = as_collection([trees[0], random_tree(labels, rng)])
    for row, scores in zip(other.cluster, subtree_scores(collection, of=other), strict=True):
        side = frozenset(other.clusters.members(row))
        split = frozenset([side, frozenset(labels) - side])
        expected = pytest.approx(np.mean([split in splits(g) for g in trees]))
        assert frequencies(collection, parse_cluster(side)) == (
            None,
            None,
            (expected, None, None),
            None,
        )
        assert scores[2, 0] == expected
        assert np.isnan(scores[[0, 1, 3]]).all()


def test_new_labels_may_change_the_order_of_items():
    collection = as_collection([tree("((a,b),c)")])
    assert trees_of(relabelled(collection, {"a": "z"})) == {tree("((z,b),c)"): 1}
    with pytest.raises(InputError, match="its own label"):
        relabelled(collection, {"a": "b"})


def test_a_sample_follows_the_weights():
    common, rare = tree("((a,b),c)"), tree("((a,c),b)")
    collection = as_collection([common] * 9 + [rare])
    sample = sample_of(collection, 10_000, seed=1)
    assert sample.sample
    assert trees_of(sample) == pytest.approx({common: 9000, rare: 1000}, abs=100)
    assert sample_of(collection, 1, seed=1).subtrees == 2
