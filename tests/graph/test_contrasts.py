"""Cypher and the engine, each against the definitions."""

import random

import pytest

from dendrograph import InputError, import_trees
from dendrograph.cypher.analysis import scoring
from dendrograph.engine.query import parse_cluster
from tests.definitions import frequencies, newick, parts, random_tree, tree
from tests.graph.runs import random_trees, result_of

FILES = {"f_g": "graph", "f_rg": "relaxed_graph", "f_s": "set", "f_rs": "relaxed_set"}


def pasted(graph, contrast, text, collections=None):
    """Run a file as an analyst would, and return its rows by collection."""
    query = parse_cluster(text)
    rows = graph.database.read(
        f"analysis/{FILES[contrast]}_frequency",
        labels=list(query.labels),
        parts=scoring.members_of_parts(query)[::-1],
        collections=collections,
    )
    return {row["collection"]: row for row in rows}


def subtrees_to_ask(trees, labels, seed):
    rng = random.Random(seed)
    held = sorted({newick(part) for g in trees for part in parts(g)})
    others = [
        random_tree(rng.sample(labels, rng.randint(2, len(labels))), rng, 3) for _ in range(8)
    ]
    return rng.sample(held, 12) + [newick(g) for g in others]


def test_all_four_equal_the_definitions_in_collections_that_share_subtrees(graph, monkeypatch):
    stored = {
        str(n): random_trees(n, "abcdefg" + "h" * (n % 2), widest=2 + n // 4) for n in range(7)
    }
    stored["one"] = stored["0"][:1]
    for name, trees in stored.items():
        graph.add(result_of(trees, name))
    asked = subtrees_to_ask(stored["0"] + stored["4"], list("abcdefg"), 0)
    expected = {(name, c): frequencies(tree(c), stored[name]) for name in stored for c in asked}
    for c in asked:
        for column, contrast in enumerate(FILES):
            for chosen in (None, ["0"]):
                rows = pasted(graph, contrast, c, chosen)
                assert {name: row[contrast] for name, row in rows.items()} == pytest.approx(
                    {name: expected[name, c][column] for name in chosen or stored}
                ), (contrast, c)
    for most_walks in (100, 0):
        monkeypatch.setattr(scoring, "MOST_WALKS", most_walks)
        rows = graph.frequency_rows(*asked)
        for row, (c, name) in zip(
            rows, ((c, n) for c in asked for n in sorted(stored)), strict=True
        ):
            assert [row[f] for f in FILES] == pytest.approx(expected[name, c]) and row["exact"]


@pytest.mark.parametrize(
    ("c", "d", "expected"),
    [
        ("((a,c),d)", "((c,d),a)", (0, 0, 1, 1)),
        ("(((b,c),a),d)", "(((b,c),d),a)", (0, 1 / 3, 1, 1)),
        ("(a,b)", "((a,c),b)", (0, 0, 0, 2 / 3)),
    ],
)
def test_the_papers_figures(graph, c, d, expected):
    graph.add(result_of([d]))
    assert [pasted(graph, f, c)["trees"][f] for f in FILES] == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["unrooted", "outgroup", "sample"])
def test_stored_answers_equal_those_in_memory(graph, kind):
    trees = random_trees(2, count=40)
    text = "".join(f"{newick(g)};" for g in trees)
    options = {"rooted": False} if kind == "unrooted" else {"outgroup": "d"}
    result = result_of(trees, sample=True) if kind == "sample" else import_trees(text, **options)
    name = graph.add(result)
    for c in [*subtrees_to_ask(trees, list("abcdefg"), 1), "(a,(b,c,d,e,f))", "(b,c,d,e,f,g)"]:
        [row], expected = graph.frequency_rows(c), result.frequency_row(c)
        for key, wanted in expected.items():
            assert row[key] == pytest.approx(wanted), (c, key)
        for contrast in FILES:
            found = pasted(graph, contrast, c)[name]
            if found["status"] == "below_floor" and found[contrast] is None:
                assert expected[contrast] == 0 and found["high"] > 0
            else:
                assert found[contrast] == pytest.approx(expected[contrast]), (c, contrast)
            if f"{contrast}_interval" in expected:
                bounds = [found["low"], found["high"]]
                assert bounds == pytest.approx(expected[f"{contrast}_interval"], abs=0.05)


@pytest.mark.parametrize("contrast", FILES)
def test_a_misspelt_label_never_leaves_another_clusters_answer(graph, contrast):
    graph.add(result_of(["((a,b),c)"], "abc", same_as={"d": "c"}))
    graph.add(result_of(["((a,b),d)"], "abd"))
    for row in pasted(graph, contrast, "(a,b,Z)").values():
        assert (row[contrast], row["status"], row["missing"]) == (None, "items_missing", ["Z"])
    rows = pasted(graph, contrast, "((a,b),d)")
    assert (rows["abc"]["missing"], rows["abd"]["status"], rows["abd"][contrast]) == (
        ["d"],
        "present",
        1,
    )
    assert pasted(graph, contrast, "(a,d)")["abd"]["status"] == "absent"


def test_repeated_labels_are_ignored(graph):
    graph.add(result_of(["((a,b),c)"]))
    [row] = graph.database.read("analysis/set_frequency", labels=["a", "b", "a"], collections=None)
    assert row["f_s"] == 1


def test_labels_are_matched_for_each_collection(graph):
    graph.add(result_of(["(('a b',c),d)"], "spaced"), study="s")
    graph.add(result_of(["((a_b,d),c)"], "joined"), study="s")
    graph.add(result_of(["((c,d),e)"], "lacking"))
    joined, lacking, spaced = graph.frequency_rows("a b,c")
    assert (joined["f_s"], joined["note"]) == (0, "Read 'a b' as a_b.")
    assert (lacking["f_s"], lacking["missing"], spaced["f_s"]) == (None, ["a b"], 1)
    assert list(graph.frequency("c,e", within="s").missing) == [["e"], ["e"]]
    with pytest.raises(InputError, match=r"Unknown item C\. Did you mean c\?"):
        graph.frequency("C,d")


def test_identical_items_get_the_whole_classs_answer_too(graph):
    same_as = {"b": "a", "c": "a"}
    graph.add(result_of(["(((a,b,c),d),e)", "((a,b,c),(d,e))"], "kept", same_as=same_as))
    graph.add(result_of(["((a,d),e)", "(a,(d,e))"], "unique", same_as=same_as))
    kept, unique = graph.frequency_rows("b,d")
    assert (kept["f_s"], kept["whole_class"]["cluster"]) == (0, "a,b,c,d")
    assert (unique["f_s"], unique["whole_class"]["cluster"]) == (None, "a,d")
    assert kept["whole_class"]["f_s"] == unique["whole_class"]["f_s"] == 0.5
    assert "--unique dropped b" in unique["note"]
