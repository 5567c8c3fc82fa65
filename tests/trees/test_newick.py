import random

import dendropy
import numpy as np
import pytest

from dendrograph.engine.trees import newick
from tests.definitions import as_collection, tree, trees_of
from tests.trees.cases import related_trees


def written(collection):
    names = list(map(newick.newick_label, collection.labels))
    return b"".join(newick.newick_chunks(collection, names)).decode()


@pytest.mark.parametrize("chunk", [1, 150, 1 << 22])
@pytest.mark.parametrize("seed", range(8))
def test_copied_text_equals_each_tree_written_alone(seed, chunk, monkeypatch):
    monkeypatch.setattr(newick, "_CHUNK_BYTES", chunk)
    collection = as_collection(related_trees(random.Random(seed), most=30))
    lines = written(collection).replace("[&R] ", "").splitlines()
    assert list(map(tree, lines)) == list(trees_of(collection))
    assert lines == [newick.tree_newick(collection.dendrogram(i)) for i in range(len(lines))]


def test_heights_become_branch_lengths():
    collection = as_collection([tree("(c,(b,a))")])
    assert written(collection) == "[&R] ((a:1,b:1):1,c:2);\n"
    assert newick.subtree_texts(collection, np.array([4, 3])) == ["((a,b),c)", "(a,b)"]


def test_dendropy_reads_awkward_labels_as_written():
    labels = ["it's", "a_b", "a b", "c, (d)", "=1+1", "[x]", "{y}", '"', "a\\b", "中", "007", "7"]
    collection = as_collection([frozenset([*labels, "new\nline", "semi;colon:"])])
    text = written(collection)
    read = dendropy.Tree.get(data=text, schema="newick")
    assert read.is_rooted
    assert sorted(leaf.taxon.label for leaf in read.leaf_nodes()) == list(collection.labels)
