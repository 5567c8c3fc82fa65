from dataclasses import replace

import numpy as np
import pytest

from dendrograph import DatabaseError, InputError, families, import_trees, stability
from dendrograph.api.result import Result
from dendrograph.cypher.store import adding, budget, writer
from dendrograph.cypher.store.adding import add
from dendrograph.cypher.store.request import Request
from dendrograph.engine.core.run import Tie
from dendrograph.engine.identity import cluster_id
from tests.definitions import leaves, parts, tree, trees_of
from tests.graph.runs import census, random_trees, result_of, value

FIRST = ["(((a,b),c),d)", "((a,b),(c,d))"]
SECOND = ["(((a,b),c),e)", "(((a,c),b),e)"]
LENGTHS = "((a:1,b:1):2,c:3); ((a:2,b:2):1,c:3);"


def assert_same_run(loaded, run):
    for field in (
        "kind",
        "method",
        "dendrograms",
        "dendrograms_interval",
        "same_as",
        "ties",
        "notes",
    ):
        assert getattr(loaded, field) == getattr(run, field), field
    ours, theirs = loaded.clusters.ranked(), run.clusters.ranked()
    for column in ("labels", "bits", "frequency", "low", "high", "certain", "min_height", "floor"):
        np.testing.assert_array_equal(getattr(ours, column), getattr(theirs, column))
    np.testing.assert_equal(dict(ours.scores), dict(theirs.scores))
    ours, theirs = loaded.collection, run.collection
    assert trees_of(ours) == trees_of(theirs)
    for field in ("sample", "rooted", "root_item", "outgroup"):
        assert getattr(ours, field) == getattr(theirs, field)
    np.testing.assert_equal(*(dict(zip(c.digests, c.height, strict=True)) for c in (ours, theirs)))
    for one, other in zip(ours.instances, theirs.instances, strict=True):
        assert (one.name, one.details) == (other.name, other.details)
        assert ours.digests[ours.roots[one.root]] == theirs.digests[theirs.roots[other.root]]
        np.testing.assert_array_equal(one.lengths, other.lengths)


def test_the_graph_holds_the_trees_by_the_schema(graph):
    graph.add(result_of([*FIRST, FIRST[0]]), study="s")
    rows = graph.cypher_answer(
        "MATCH (:Study {name: 's'})-[:HAS_COLLECTION]->(:Collection)-[h:HAS_SUBTREE]->(s)"
        "-[:SPANS]->(k) RETURN s.newick AS text, h.count AS count, h.frequency AS f, s.nodes AS n,"
        " k.members AS members, k.id AS id, s:Dendrogram AS top,"
        " [(s)-[:CHILD]->(c) | coalesce(c.newick, c.label)] AS children"
    ).rows
    assert {row["text"]: row["count"] for row in rows} == {
        "(a,b)": 3, "(c,d)": 1, "((a,b),c)": 2, FIRST[0]: 2, FIRST[1]: 1,
    }  # fmt: skip
    for row in rows:
        g = tree(row["text"])
        assert (row["f"], row["n"]) == (row["count"] / 3, len(parts(g)))
        assert (row["members"], row["id"]) == (sorted(leaves(g)), cluster_id(leaves(g)))
        assert row["top"] == (row["text"] in FIRST)
        assert tree(f"({','.join(row['children'])})") == g


def test_two_runs_share_a_subtree_and_deleting_one_leaves_the_other(graph):
    second = result_of(SECOND, "second")
    graph.add(second)
    alone = census(graph)
    graph.add(result_of(FIRST, "first"), study="other")
    graph.add(result_of(["((a,b),c)"], "inner"))
    assert value(graph, "RETURN COUNT { (:Subtree {newick: '((a,b),c)'}) }") == 1
    graph.delete("first", "inner")
    assert census(graph) == alone and graph.check() == []
    assert_same_run(graph.load("second").run, second.run)
    graph.delete("second")
    assert census(graph) == {}


def test_batches_of_any_size_give_the_same_graph(graph, monkeypatch):
    results = [result_of(random_trees(seed, count=30, widest=3), str(seed)) for seed in (1, 2)]
    for result in results:
        graph.add(result)
    whole = census(graph)
    monkeypatch.setattr(writer, "BATCH", 7)
    graph.delete("1", "2")
    assert census(graph) == {}
    for result in results:
        assert_same_run(graph.load(graph.add(result)).run, result.run)
    assert census(graph) == whole and graph.check() == []


def test_every_field_of_a_run_comes_back(graph):
    labels = [f"item {number:02}" for number in range(70)]
    run = result_of(random_trees(3, labels, 5), names=list("vwxyz"), sample=True).run
    scores = {"au": np.where(run.clusters.size % 2, np.nan, 0.25)}
    run = replace(
        run,
        kind="resampled",
        method={"seed": 2**63 - 1, "metric": "hamming", "unique": True, "items": "mine"},
        clusters=replace(run.clusters, scores=scores, floor=0.01),
        dendrograms=10**5000,
        dendrograms_interval=(10**4999, 10**5001),
        same_as={"item 01": "item 00", "dropped": "item 05"},
        ties=(Tie(2.0, ((3,), (0, 69), tuple(range(4, 60)))), Tie(1.0, ((2,), (1,), (0,)))),
        notes=("A note.",),
    )
    name = graph.add(Result(run))
    assert_same_run(graph.load(name).run, run)
    assert [tie["sizes"] for tie in graph.show(name)["ties"]] == [[1, 1, 1], [1, 2, 56]]
    assert graph.check() == []
    graph.delete(name)
    assert census(graph) == {}


@pytest.mark.parametrize("options", [{}, {"rooted": False}, {"outgroup": "c"}])
def test_imported_trees_come_back(graph, options):
    text = "[&W 0.1] ((a:1,b:2):1,(c:1,d:5):2); [&W 0.7] (((a,c),b),d); ((a:3,b:1):1,(c:1,d:1):1);"
    result = import_trees(text, **options)
    assert_same_run(graph.load(graph.add(result)).run, result.run)
    assert graph.check() == []


def test_a_ladder_is_stored_scored_and_loaded(graph):
    text = "(" * 2999 + "0" + "".join(f",{number})" for number in range(1, 3000))
    name = graph.add(import_trees(f"{text};"))
    assert graph.load(name).run.collection.nodes.max() == 2999
    [whole, ends] = graph.frequency_rows(text, "0,2999")
    assert (whole["f_g"], whole["f_rg"], ends["f_s"], ends["f_rs"]) == (1, 1, 0, 1 / 3)


def test_names_repeats_and_replacing(graph):
    first, second = result_of(FIRST), result_of(SECOND)
    assert graph.add(first) == "trees"
    created = graph.show("trees")["created"]
    assert graph.add(first) == "trees" and graph.show("trees")["created"] == created
    other = graph.add(second)
    assert other.startswith("trees-") and graph.add(second) == other
    for result, study in ((second, "default"), (first, "another")):
        with pytest.raises(InputError, match="--replace"):
            graph.add(result, name="trees", study=study)
    graph.delete(other)
    assert graph.add(second, name="trees", study="new", replace=True) == "trees"
    assert graph.load("trees").items == tuple("abce")
    assert value(graph, "MATCH (s:Study) RETURN collect(s.name)") == ["new"]
    assert graph.check() == []


def test_a_wrong_name_deletes_nothing(graph):
    graph.add(result_of(FIRST))
    with pytest.raises(InputError, match="Did you mean 'trees'"):
        graph.delete("trees", "tres")
    assert len(graph.collection_rows()) == 1


def test_past_the_budget_a_marked_sample_is_stored_with_exact_f_s(graph, monkeypatch):
    for limit, size in (("STORED_SUBTREES", 50), ("SAMPLE_SUBTREES", 40), ("MOST_CLUSTERS", 10)):
        monkeypatch.setattr(budget, limit, size)
    result = result_of(random_trees(5, count=200))
    about = graph.show(graph.add(result))
    assert (about["complete"], about["sample"], about["exact"]) == (False, True, True)
    assert about["stored"] < result.count and about["floor"] > 0 and graph.check() == []
    rows = result.cluster_rows()
    common, rare = graph.frequency_rows(rows[3]["members"], rows[-1]["members"])
    assert common["f_s"] == rows[3]["f_s"] and "f_s_interval" not in common
    assert not common["exact"] and common["f_s"] <= common["f_rs_interval"][0]
    assert (rare["status"], rare["floor"]) == ("below_floor", about["floor"])
    assert rare["f_s_interval"][1] > 0
    assert graph.show(graph.add(result, store_all=True))["stored"] == result.count
    assert len(graph.collection_rows()) == 1


def test_a_failure_on_the_way_stores_nothing_and_keeps_what_it_would_replace(graph):
    graph.add(result_of(FIRST))
    before = census(graph)

    def write_extras(pending):
        assert graph.show("trees")["items"] == 4 and len(graph.collection_rows()) == 1
        raise InputError("No.")

    sound = Request(result_of(SECOND).run, None, "default", replace=True, store_all=False)
    with pytest.raises(InputError, match="No"):
        add(graph.database, [sound, replace(sound, name="failing", write_extras=write_extras)])
    assert census(graph) == before


def test_a_writer_that_lost_its_lock_does_not_publish(graph):
    def write_extras(pending):
        held = "SHOW TRANSACTIONS YIELD transactionId, activeLockCount WHERE activeLockCount > 0"
        ids = graph.cypher(held).transactionId
        graph.cypher("TERMINATE TRANSACTIONS $ids", {"ids": list(ids)}, write=True)

    with pytest.raises(DatabaseError):
        add(graph.database, [Request(result_of(FIRST).run, None, "s", False, False, write_extras)])
    assert graph.collection_rows() == []
    assert graph.check() == [] and census(graph) == {}


def test_the_collections_of_one_result_are_stored_and_replaced_together(graph, monkeypatch):
    table = [[0, 0, 1], [0, 1, 0], [9, 9, 8], [9, 7, 9]]
    graph.add(stability(table, bootstrap=5, noise=0.1, replicates=5), "run", "old")
    before, written = census(graph), []
    newer = stability(table, bootstrap=6, noise=0.1, replicates=6)

    def interrupted_in_the_second(pending, run):
        written.append(run)
        if len(written) == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(adding, "write_ties", interrupted_in_the_second)
        graph.add(newer, "run", "new", replace=True)
    assert graph.check() == [] and census(graph) == before
    graph.add(newer, "run", "new", replace=True)
    assert [graph.show(name)["total"] for name in ("run", "run-noise")] == [6, 6]
    assert value(graph, "MATCH (s:Study) RETURN collect(s.name)") == ["new"]
    assert graph.check() == []


def test_a_repeat_adds_the_branch_lengths_that_the_first_left_out(graph):
    for instances, kept in ((False, 0), (True, 2), (False, 2)):
        assert (
            graph.show(graph.add(import_trees(LENGTHS, instances=instances)))["instances"] == kept
        )
    assert len(graph.collection_rows()) == 1


def test_families_load_under_any_form_of_their_name_and_without_their_analysis(graph):
    found = families(import_trees(LENGTHS), tau=2)
    graph.add(found, "\u00e9")
    graph.add(found, "other")
    assert graph.load("e\u0301").family_rows() == found.family_rows()
    bare = graph.compare("\u00e9", "other").result("other")
    assert type(graph.load(graph.add(bare, "bare"))) is Result


def test_families_of_a_sample_are_not_stored_beside_all_the_dendrograms(graph):
    found = families(import_trees(LENGTHS), tau=2)
    found.run = replace(found.run, dendrograms=9)
    with pytest.raises(InputError, match="Leave --store-all out"):
        graph.add(found, store_all=True)


def test_a_run_that_a_comparison_unrooted_is_no_repeat(graph):
    graph.add(import_trees("((a,b),(c,d));"), "rooted")
    graph.add(import_trees("((a,c),(b,d));", rooted=False), "unrooted")
    name = graph.add(graph.compare("rooted", "unrooted").result("rooted"))
    assert (graph.show("rooted")["rooted"], graph.show(name)["rooted"]) == (True, False)


def test_a_users_own_nodes_outlive_a_collection(graph):
    graph.add(result_of(FIRST))
    graph.cypher(
        "MATCH (c:Collection), (i:Item {label: 'a'}) "
        "CREATE (c)-[:BY]->(:Person)-[:LIKES]->(i), (:Item)",
        write=True,
    )
    graph.delete("trees")
    assert census(graph) == {"Person": 1, "LIKES": 1, "Item": 2}


def test_a_reading_that_a_deletion_overtakes_is_repeated(graph):
    graph.add(result_of(FIRST))
    seen = []

    def read():
        seen.append(len(graph.collection_rows()))
        if seen[-1]:
            graph.delete("trees")
        return seen[-1]

    assert graph.database.consistently(read) == 0 and seen == [1, 0]
