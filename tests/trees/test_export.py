import gzip
import random
from dataclasses import replace

import dendropy
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import is_valid_linkage

from dendrograph import InputError, Result, import_trees
from dendrograph.api.dendrogram import Dendrogram
from dendrograph.engine.core.collecting import listed_run
from dendrograph.engine.trees.selection import sample_of
from tests.definitions import as_collection, tree, trees_of
from tests.trees.cases import ladder, related_trees

THREE = "(((a:1,b:1):1,c:2):1,d:3); (((a:1,b:1):3,c:4):1,d:5); ((a:1,b:1):1,(c:1,d:1):1);"


@pytest.fixture
def exported(tmp_path):
    def export(result, name="out.nwk", **options):
        result.export(tmp_path / name, **options)
        return tmp_path / name

    return export


def with_lengths(g, rng):
    text = g if isinstance(g, str) else f"({','.join(with_lengths(child, rng) for child in g)})"
    return f"{text}:{rng.random() * 10 ** rng.randint(-3, 2)!r}"


def branches(tree):
    """Return the length of each split's branch, or each cluster's if the tree is rooted."""
    every, found = frozenset(leaf.taxon.label for leaf in tree.leaf_nodes()), {}
    for node in tree.preorder_node_iter(lambda node: node.parent_node):
        side = frozenset(leaf.taxon.label for leaf in node.leaf_nodes())
        key = side if tree.is_rooted else frozenset([side, every - side])
        found[key] = found.get(key, 0) + node.edge.length
    return found


@pytest.mark.parametrize("seed", range(12))
def test_dendropy_reads_back_each_tree_with_its_lengths_weight_and_rooting(seed, exported):
    rng = random.Random(seed)
    mark, schema = ("[&R]", "[&U]")[seed % 2], ("newick", "nexus")[seed // 2 % 2]
    trees = related_trees(rng)
    text = "".join(f"{mark} [&W {i + 1}] {with_lengths(g, rng)};\n" for i, g in enumerate(trees))
    path = exported(import_trees(text), format=schema)
    before = dendropy.TreeList.get(data=text, schema="newick")
    after = dendropy.TreeList.get(path=path, schema=schema, store_tree_weights=True)
    assert [g.weight for g in after] == list(range(1, len(trees) + 1))
    assert list(map(branches, after)) == list(map(branches, before))


@pytest.mark.parametrize("name", ["t.nwk", "t.nex", "t.linkage", "t.nex.gz"])
def test_awkward_labels_and_weights_survive_a_round_trip(name, exported):
    labels = ["it's", "a_b", "c, (d)", "e f", "007", "7", "1", "new\nline", "=x;[", "中"]
    first = labels[0]
    for label in labels[1:]:
        first = frozenset([first, label])
    run = listed_run("resampled", "t", {}, as_collection([first, first]))
    path = exported(Result(run), name)
    assert trees_of(import_trees(path).run.collection) == {first: 2}
    if name == "t.nex":
        assert sorted(dendropy.Tree.get(path=path, schema="nexus").taxon_namespace.labels()) == (
            sorted(labels)
        )
    if name.endswith(".gz"):
        assert gzip.decompress(path.read_bytes()).startswith(b"#NEXUS")


@pytest.mark.parametrize("name", ["t.nwk", "t.nex"])
def test_dendrograms_without_instances_are_written_once_each(name, exported):
    trees = set(related_trees(random.Random(1), items=9))
    path = exported(Result(listed_run("swept", "t", {}, as_collection(list(trees)))), name)
    assert trees_of(import_trees(path).run.collection) == dict.fromkeys(trees, 1)


def test_a_consensus_carries_frequencies_and_mean_heights(exported):
    result = import_trees(THREE)
    text = exported(result, consensus="majority").read_text()
    assert text.startswith("[&R] (((a:1,b:1)1:2,c:3)0.666667:0.333333333333,d:3.33333333333);")
    read = dendropy.Tree.get(path=exported(result, "t.nex", representative=True), schema="nexus")
    node = read.mrca(taxon_labels=["a", "c"])
    assert (node.label, node.annotations.get_value("f_rs")) == ("0.666667", "0.916667")


def test_the_consensus_of_unrooted_trees_has_mean_branch_lengths(exported):
    result = import_trees("(a:1,b:2,(c:3,d:4):1); (d:6,c:5,(a:3,b:2):2);")
    assert exported(result, consensus="strict").read_text() == "[&U] (a:2,b:2,(c:4,d:5)1:1.5);\n"
    with pytest.raises(InputError, match="unrooted, so it has no f_g"):
        exported(result, consensus="strict", support="f_g")


def test_the_users_tree_keeps_its_order_and_lengths(exported):
    result = import_trees(THREE)
    path = exported(result, annotate="(d:0.5,(((c,a)old:2),b));", support="f_rs")
    assert path.read_text() == "[&R] (d:0.5,(((c,a)0.611111:2.0)0.611111,b)0.916667);\n"
    with pytest.raises(InputError, match="lacks d and adds e"):
        exported(result, annotate="((a,b),(c,e));")
    assert path.read_text().startswith("[&R] (d:0.5")
    assert [p.name for p in path.parent.iterdir()] == ["out.nwk"]


def test_estimates_are_exported_with_their_intervals(exported):
    trees = [tree("((a,b),c)")] * 9 + [tree("((a,c),b)")]
    result = Result(listed_run("resampled", "t", {}, as_collection(trees, sample=True)))
    assert (
        "0.9[&f_s_interval={0.59585,0.982124}]" in exported(result, consensus="greedy").read_text()
    )
    assert "(95%: 0.5958 to 0.9821)" in result._repr_html_()
    assert not result.frequency("a,b").exact


def test_tables_graphs_and_matrices(exported):
    result = import_trees(THREE)
    table = pd.read_csv(exported(result, "t.tsv"), sep="\t", index_col="members")
    assert table.f_s["a,b,c"] == 2 / 3
    table = pd.read_csv(exported(result, "t.tsv", consensus="majority"), sep="\t")
    assert table.members.tolist() == ["a,b", "a,b,c", "a,b,c,d"]
    assert table.f_g.tolist() == [1, 2 / 3, 2 / 3]
    graph = nx.read_graphml(exported(result, "t.graphml"))
    assert (len(graph), graph.number_of_edges()) == (4 + 5, 10)
    assert sorted(f for _, f in graph.nodes(data="f_s") if f) == [1 / 3, 2 / 3, 1, 1, 1]
    assert nx.is_arborescence(nx.read_graphml(exported(result, "t.graphml", consensus="strict")))
    matrices = np.loadtxt(exported(result, "t.linkage")).reshape(3, 3, 4)
    assert all(map(is_valid_linkage, matrices))
    assert matrices[1].tolist() == [[0, 1, 1, 2], [2, 4, 4, 3], [3, 5, 5, 4]]


def test_samples_follow_the_weights_and_the_seed(exported):
    result = import_trees("[&W 9] ((a,b),c); ((a,c),b);")
    drawn = [g.to_newick() for g in result.sample(300, seed=3)]
    assert drawn.count("((a,b),c);") == pytest.approx(270, abs=20)
    assert exported(result, sample=300, seed=3).read_text().split()[1::2] == drawn


def test_labels_stay_text_in_a_notebook():
    run = import_trees("(('<b>x</b>',b),c); (('<b>x</b>',c),b);").run
    page = Result(replace(run, name="<i>"))._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;, b" in page
    assert "<i>" not in page


def test_a_ladder_of_3000_leaves_works_throughout(exported):
    result = import_trees(ladder(3000) + ladder(3000).replace("t0,t1),t2)", "t0,t2),t1)"))
    assert result.frequency_row("((t0,t1),t2)")["f_g"] == 0.5
    assert result.cluster_rows(contrasts=True, most=1)[0]["f_g"] == 0.5
    for name in ("t.nwk", "t.nex", "t.linkage"):
        assert import_trees(exported(result, name)).count == 2
    assert exported(result, consensus="strict").read_text().count("(") == 2998
    assert exported(result, annotate=ladder(3000)).read_text().count(")1") == 2997
    one = result.representative()
    for back in (
        Dendrogram.from_newick(one.to_newick()),
        Dendrogram.from_networkx(one.to_networkx()),
        Dendrogram.from_linkage(one.to_linkage(), one.labels),
    ):
        assert import_trees([one, back]).count == 1
    assert import_trees(ladder(3000), rooted=False).frequency_row("t0,t1")["f_s"] == 1


UNROOTED = (
    "(a:1,b:2,(c:3,(d:4,e:5):6):7); (a:1,c:2,(b:3,(d:4,e:5):6):7); (a:9,c:2,(b:3,(d:4,e:5):6):7);"
)


def test_drawn_and_listed_trees_have_lengths_that_some_input_tree_had(exported):
    def edges(text):
        trees = dendropy.TreeList.get(data=text, schema="newick")
        return {tuple(sorted(edge.length for edge in t.edges() if edge.length)) for t in trees}

    result = import_trees(UNROOTED)
    assert edges(exported(result, sample=50).read_text()) == edges(UNROOTED)
    assert edges("".join(tree.to_newick() for tree in result.dendrograms())) <= edges(UNROOTED)


def test_a_stored_sample_of_trees_without_a_clock_invents_no_lengths():
    assert np.isnan(sample_of(import_trees(UNROOTED).run.collection, 9, 0).height).all()
    assert not np.isnan(sample_of(import_trees(THREE).run.collection, 9, 0).height).any()


def test_single_trees_of_an_unrooted_collection_stay_unrooted():
    result = import_trees(UNROOTED)
    trees = list(result.dendrograms())
    assert import_trees(trees).frequency_row("a,b")["f_s"] == 0.5
    assert import_trees([tree.to_newick() for tree in trees]).frequency_row("a,b")["f_s"] == 0.5
    assert not result.consensus().rooted


@pytest.mark.parametrize(("draws", "seed"), [(0, 0), (10**12, 0), (1, -1)])
def test_an_impossible_sample_is_refused(draws, seed):
    with pytest.raises(InputError):
        import_trees(THREE).sample(draws, seed)


def test_a_consensus_says_when_a_floor_may_hide_its_clusters(caplog):
    run = import_trees(THREE).run
    result = Result(replace(run, clusters=replace(run.clusters, floor=0.2)))
    with caplog.at_level("INFO"):
        result.consensus("majority")
        assert not caplog.text
        result.consensus("greedy")
    assert "below 0.2" in caplog.text


@pytest.mark.parametrize("name", ["out.nwk", "out.nwk.gz"])
def test_pieces_written_in_the_background_keep_their_order(exported, monkeypatch, name):
    result = import_trees(THREE * 20)
    expected = exported(result, name).read_bytes()
    monkeypatch.setattr("dendrograph.loaders.trees.output._LARGE_PIECE", 0)
    assert exported(result, name).read_bytes() == expected


def test_a_count_from_a_sample_says_so():
    sample = sample_of(import_trees(THREE).run.collection, 9, 0)
    assert "items in a sample;" in repr(Result(listed_run("imported", "x", {}, sample)))
