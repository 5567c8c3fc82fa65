import gzip
import io
import random
import sys
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

from dendrograph import InputError, import_trees
from dendrograph.api.dendrogram import Dendrogram
from dendrograph.loaders.trees import sources
from tests.definitions import leaves, newick, tree, trees_of
from tests.trees.cases import pruned, related_trees, splits


def held(text, **options):
    return trees_of(import_trees(text, **options).run.collection)


def f_s(text, cluster, **options):
    return import_trees(text, **options).frequency_row(cluster)["f_s"]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="trees.nwk"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("seed", range(25))
def test_rooted_unrooted_and_pruned_trees_agree_with_the_definitions(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(sources, "CHUNK_BYTES", rng.choice([7, 100, 1 << 20]))
    trees = related_trees(rng, items=rng.randint(5, 12))
    text = "".join(f"{newick(g)};\n" for g in trees)
    assert held(text, rooted=True) == Counter(trees)
    assert {splits(g): n for g, n in held(text, rooted=False).items()} == Counter(
        map(splits, trees)
    )
    common = sorted(leaves(trees[0]) - set(rng.sample(sorted(leaves(trees[0])), 3)))
    text += f"({newick(pruned(trees[0], common))},z);"
    expected = [pruned(g, common) for g in [*trees, trees[0]]]
    assert held(text, rooted=True, common_items=True) == Counter(expected)
    found = held(text, outgroup=common[-1], common_items=True)
    assert all(common[-1] in g for g in found)
    assert {splits(g): n for g, n in found.items()} == Counter(map(splits, expected))


def test_quotes_comments_and_numbers_as_labels():
    assert import_trees("(('it''s',a_b),('c, (d)'[note],'e f'));").items == (
        ("a_b", "c, (d)", "e f", "it's")
    )
    assert import_trees("((007,7),(1e3,NA));").items == ("007", "1e3", "7", "NA")
    assert import_trees('((Homo sapiens , 5\'UTR),"x,y");').items == (
        "5'UTR",
        "Homo sapiens",
        "x,y",
    )


@pytest.mark.parametrize(
    "text",
    [
        "((a,b),c)",
        "\ufeff((a,b),c);\r\n\r\n",
        "My trees\n\n( ( a : 1 , b:2e-1 ) 95 : NaN,\r\n\tc: ) root : 0.0 ;;",
        "# (made by hand)\n[a [nested; (note)]]((a[&x={1,2}]:[&r=1]1,b)'n;)'[&y]:1[98],c);[end]",
        "((((a),b)),c);",
        "((a,b)'\nbegin trees;',c);",
        "#NEXUS\nbegin data; matrix\n1 0 1 0\n; end; begin trees;"
        + " " * 70_000
        + "tree t=((a,b),c);",
        "#nexus\nbegin trees; tree 'a (tree)' [p = 1] = ((a,b),c); end;",
        "#NEXUS\nBEGIN TAXA; TAXLABELS a b 'c'; END; BEGIN TREES; TREE * t=((1,2),3);",
        "#NEXUS\nbegin data; matrix a 5'(AC); end; begin trees; [;] translate 1 c, 2 [x] 'b',\n"
        "3 a,; tree t = [&R] ((3,2),1); end;",
    ],
    ids=lambda text: text[:20],
)
@pytest.mark.parametrize("instances", [True, False])
def test_ways_of_writing_one_tree(text, instances, saved):
    assert held(saved(text), instances=instances) == {tree("((a,b),c)"): 1}


def test_each_trees_block_has_its_own_translation():
    block = "begin trees; translate 1 {}, 2 {}, 3 {}; tree t = ((1,2),3); end;\n"
    text = "#NEXUS\n" + block.format(*"abc") + block.format(*"cba")
    assert held(text) == {tree("((a,b),c)"): 1, tree("((c,b),a)"): 1}


def test_the_rule_for_unrooted_trees(monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 8)
    two = "((A,B),(C,(D,E)));\n(A,(B,(C,(D,E))));\n"
    three_way = "((A,B),C,(D,E));\n(A,B,(C,(D,E)));\n"
    assert (f_s(two, "A,B"), f_s(two, "A,B", rooted=False)) == (0.5, 1)
    assert f_s(two.replace("(A,(B", "[&U](A,(B"), "A,B") == 1
    assert (f_s(three_way, "A,B"), f_s(three_way, "A,B", rooted=True)) == (1, 0.5)
    assert f_s("[&R]" + three_way, "A,B") == 0.5
    late = import_trees(three_way * 3 + two)
    assert late.frequency_row("A,B")["f_s"] == 0.5
    assert "read as rooted" in late.notes[0]


def test_only_an_outgroup_gives_unrooted_trees_the_other_contrasts():
    text = "((A,B),C,(D,E));"
    assert import_trees(text).frequency_row("D,E")["f_g"] is None
    row = import_trees(text, outgroup="E").frequency_row("((A,B),C)")
    assert [row[f] for f in ("f_g", "f_rg", "f_s", "f_rs")] == [1, 1, 1, 1]
    with pytest.raises(InputError, match="Unknown item Z"):
        import_trees(text, outgroup="Z")


def test_burn_in_applies_to_each_file_and_one_child_counts_once(saved):
    result = import_trees("(((A,B)),C);" * 10, burn_in=1)
    assert (result.run.collection.total, result.frequency_row("A,B")["f_s"]) == (9, 1)
    files = [saved("((A,C),B);" * n + "((A,B),C);" * 3 * n, f"{n}.t") for n in (1, 2)]
    assert held(files, burn_in=0.25) == {tree("((A,B),C)"): 9}
    for burn_in, message in ((4, "leaves none of the 4 trees"), (1.5, "neither"), (-1, "neither")):
        with pytest.raises(InputError, match=message):
            import_trees(files, burn_in=burn_in)


def test_weights():
    assert f_s("[&W 3/4] ((a,b),c); [&W 0.25] ((a,c),b); [&W 0] ((b,c),a);", "a,b") == 0.75
    assert f_s("((a,b),c)[0.5000];\n((a,c),b)[0.5000];\n((a,b),c);", "a,b") == 0.75


def test_underscores_meet_spaces_and_a_prefix_keeps_items_apart():
    result = import_trees("(('H s',b),c); ((H_s,b),c);", prefix="x ")
    assert (result.count, result.items) == (1, ("x H s", "x b", "x c"))
    assert "were matched" in result.notes[0]
    assert import_trees("(('a b',a_b),c);").items == ("a b", "a_b", "c")


def test_an_absent_cluster_is_zero_but_an_unknown_item_is_an_error():
    assert f_s("((A,B),(C,D));", "A,C") == 0
    with pytest.raises(InputError, match=r"Unknown item alpha\. Did you mean Alpha1"):
        f_s("((Alpha1,B),(C,D));", "B,alpha")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((A,B),C);\n((A,B),(A,C));", "tree 2, holds A more than once"),
        ("((A,B),C);\n((A,B),D);", "tree 2, differs .* lacks C and adds D. Use --common-items"),
        ("((A,B),C);\n((A,B),", "line 2, tree 2, .* ends inside a tree"),
        ("((A,B),C);\n((A,B),C:0.", "line 2, tree 2, .* ends inside a tree"),
        ("(('A,B),C);", "ends inside a tree, a quote"),
        ("((A,B),C;\n", "bracket still open"),
        ("((A,B),C)\n((A,B),C)\n", "line 2, .* End each tree with ;"),
        ("((A,B)),C);", "not Newick"),
        ("A,B),C);", "not Newick"),
        ("((A,),C);", "leaf has no label"),
        ("((A,''),C);", "leaf has no label"),
        ("((A:x,B),C);", "not a number"),
        ("((A:1e999,B),C);", "not a number"),
        ("[&W many] (A,B);", "weight 'many'"),
        ("(A);", "fewer than two items"),
        ("name,x\na,1\n", "not a tree"),
        ("", "holds no tree"),
        ('# labels: ["a", ""]\n0 1 1 2\n', "label that is empty"),
        (b"\x93NUMPY\x01\x00\x08\x00{'descr:", "not an array of numbers"),
        ("#NEXUS\nbegin taxa; end;", "holds no tree"),
        ("#NEXUS\nbegin trees; translate 1 a 2 b; tree t=(1,2);", "TRANSLATE must give '1'"),
        ("\n((é,B),C);".encode("latin-1"), "line 2: this is not UTF-8"),
        ("((A,B),C);".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"((A,B),C);" * 99, mtime=0)[:-9], "damaged"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_file(text, message, saved, command):
    with pytest.raises(InputError, match=message):
        import_trees(saved(text))
    outcome = command("import", saved(text))
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "trees.nwk" in outcome.err


def test_gzipped_standard_input_can_be_read_twice(monkeypatch, command):
    data = gzip.compress(b"((a,c),b);((a,b),c);", mtime=0)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    found = command("import", "-", "--burn-in", 0.5, "--no-store", "--format", "json").json
    assert (found["name"], found["trees"], found["dendrograms"]) == ("stdin", 1, "1")
    assert found["clusters"][0] == {"members": ["a", "b"], "size": 2, "f_s": 1, "certain": True}


def test_linkage_matrices_in_memory_and_in_files(tmp_path, saved):
    matrix = linkage([[0], [1], [5], [12]], "average")
    np.save(tmp_path / "two.npy", [matrix, matrix])
    np.savetxt(tmp_path / "one.txt", matrix)
    np.savetxt(tmp_path / "one.csv", matrix, delimiter=",", header="a,b,height,n", comments="")
    expected = tree("(((z,y),x),w)")
    for given in (matrix, matrix.tolist(), tmp_path / "one.txt", tmp_path / "one.csv"):
        assert held(given, labels=list("zyxw")) == {expected: 1}
    for given in ([matrix, matrix], tmp_path / "two.npy"):
        assert held(given, labels=saved("z\ny\nx\nw\n")) == {expected: 2}
    assert held(Dendrogram.from_linkage(matrix, "zyxw")) == {expected: 1}
    assert import_trees(matrix).run.method["row_numbers"]
    assert import_trees(matrix).representative().to_linkage() == pytest.approx(matrix)


def test_heights_are_means_and_each_tree_keeps_its_own():
    collection = import_trees("((a:1,b:1):2,c:3); [&W 3] ((a:2,b:2):5,c:7);").run.collection
    assert collection.height.tolist() == [0, 0, 0, 1.75, 6]
    assert collection.dendrogram(collection.instances[1]).height.tolist() == [0, 0, 0, 2, 7]
    assert collection.instances[1].details["weight"] == 3


def test_open_files_are_read_and_other_objects_are_named():
    assert f_s(io.StringIO("((a,b),\nc);\n((a,c),b);"), "a,b") == 0.5
    assert f_s(io.BytesIO(b"((a,b),c);"), "a,b") == 1
    with pytest.raises(InputError, match="from Result"):
        import_trees(import_trees("((a,b),c);"))


def test_labels_are_not_ignored_for_newick():
    with pytest.raises(InputError, match="--labels is for linkage"):
        import_trees("((0,1),2);", labels=list("abc"))


def test_a_table_is_refused_at_its_first_line(saved):
    with pytest.raises(InputError, match="line 1, tree 1, at 'name,x': this is not a tree"):
        import_trees(saved("name,x\na,1\nb,2\n"))


def test_phylip_weights_of_any_size_count():
    assert f_s("((a,b),c)[15.0];((a,c),b)[5.0];", "a,b") == 0.75


def test_too_many_short_trees_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(sources.limits, "MAX_TREES", 20_000)
    with pytest.raises(InputError, match="20,000 trees"):
        import_trees("(a,a);" * 20_001)
