"""Importing into a real database, and exporting from it."""

import dendropy

from tests.real_data import real
from tests.trees.cases import ladder


def test_an_export_gives_the_stored_trees_back(graph, command, tmp_path):
    text = (
        "[&R] ((a:1.5,b:0.1):2.0,c:3.0);\n[&R] [&W 0.5] ((a,c),b);\n[&R] ((a:7.0,b:8.0),c:1e-09);\n"
    )
    (tmp_path / "three.nwk").write_text(text)
    outcome = command("import", tmp_path / "three.nwk")
    assert outcome.out.startswith("three: 3 rooted trees of 3 items, 2 distinct.")
    assert command("export", "three").out == command("export", "three", "--format", "newick").out
    assert list(map(sorted, command("export", "three").out.splitlines())) == (
        list(map(sorted, text.splitlines()))
    )
    assert command("export", "three", "--consensus", "majority").out == "[&R] ((a,b)0.8,c);\n"
    assert "already stored" in command("import", tmp_path / "three.nwk").err


def test_a_bad_tree_stores_nothing(graph, command, tmp_path):
    (tmp_path / "bad.nwk").write_text("((A,B),C);\n((A,B),(A,C));")
    assert command("import", tmp_path / "bad.nwk").code == 2
    assert command("cypher", "MATCH (i:Item) RETURN i", "--format", "json").json == []


def test_unrooted_trees_stay_unrooted(graph, command):
    ran = command("import", real("trees/pythonidae.mb.run1.t"), "--burn-in", 0.25, "--name", "mb")
    assert "splits are in every tree" in ran.out
    text = command("export", "mb", "--format", "nexus").out
    trees = dendropy.TreeList.get(data=text, schema="nexus")
    assert (len(trees), trees[0].label, trees[0].is_rooted) == (76, "26", False)


def test_a_ladder_of_3000_leaves_is_stored_and_exported(graph, command, tmp_path):
    (tmp_path / "ladder.nwk").write_text(ladder(3000))
    assert command("import", tmp_path / "ladder.nwk").code == 0
    assert command("export", "ladder", "--representative").out.count(")1") == 2998
