"""What PHYLIP, PAUP* and RAxML published for real files."""

import re

import dendropy
import pytest

from dendrograph import InputError, import_trees
from dendrograph.engine.core.collecting import collect
from tests.real_data import real


def check_table(result, names, rows):
    for marks, count in rows:
        members = [name for name, mark in zip(names, marks, strict=True) if mark == "*"]
        found = result.frequency_row(members)["f_s"] * result.run.collection.total
        assert found == pytest.approx(float(count)), members


def test_phylip():
    published = real("trees/expected/phylip_consense.outfile").read_text()
    rows = re.findall(r"^([.*]{10}) +(\S+)$", published, re.MULTILINE)
    assert len(rows) == 16
    for rooted in (None, False):
        result = import_trees(real("trees/phylip_consense.intree"), rooted=rooted)
        check_table(result, "ABHDJGEFIC", rows)
        assert len(result.run.clusters) == 16 + 2
    tree = collect([result.consensus()]).clusters
    assert sorted(tree.size.tolist()) == [2, 3, 4, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("name", "rooting", "count"),
    [("mb.strict-clock.mcmc", "rooted", 53), ("raxml.bootstraps", "unrooted", 95)],
)
def test_paup(name, rooting, count):
    published = real(f"trees/expected/cetaceans.{name}.{rooting}.burnin0.paup.txt").read_text()
    rows = re.findall(r"^([.*]{22})\t\d+\t\d+\t(\d+)", published, re.MULTILINE)
    names = re.findall(r"\w+_\w+", real("trees/expected/cetaceans.taxa.nex").read_text())
    result = import_trees(real(f"trees/cetaceans.{name}.trees"))
    assert len(rows) == count == len(result.run.clusters) - 1 - (rooting == "unrooted")
    check_table(result, names, rows)


def test_raxml_supports_on_its_own_tree(tmp_path):
    published = real("trees/expected/RAxML_bipartitions.H3")
    import_trees(real("trees/RAxML_bootstrap.H3")).export(tmp_path / "ours", annotate=published)
    theirs, ours = (
        list(dendropy.Tree.get(path=path, schema="newick").preorder_node_iter())[1:]
        for path in (published, tmp_path / "ours")
    )
    assert [node.edge.length for node in ours] == [node.edge.length for node in theirs]
    supports = [int(node.label) for node in theirs if not node.is_leaf()]
    assert len(supports) == 61
    assert [round(100 * float(node.label)) for node in ours if not node.is_leaf()] == supports


@pytest.mark.parametrize(
    ("name", "items", "label"),
    [
        ("APG_Angiosperms.newick", 1566, "1"),
        ("RAxML_bipartitionsBranchLabels.H3", 64, "A_Hokkaido_M1_2014_H3N2_2014"),
        ("beast_mcc.tree", 15, "A_1995"),
        ("bom_chinese.nwk", 3, "中"),
        ("int_node_labels.nwk", 28, "Ginkgo"),
    ],
)
def test_real_files_load(name, items, label):
    found = import_trees(real(f"newick/{name}")).items
    assert len(found) == items
    assert label in found


def test_a_gene_tree_with_repeated_labels_is_refused():
    with pytest.raises(InputError, match="tree 1, holds ADH2, ADH1 more than once"):
        import_trees(real("newick/ADH.nhx"))
