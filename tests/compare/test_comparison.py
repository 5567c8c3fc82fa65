import random
import re
import statistics
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from pandas import DataFrame
from pytest import approx

import dendrograph as dg
from dendrograph.cypher.store import budget
from dendrograph.engine.comparison.conflicts import rivals
from dendrograph.engine.core.cluster_table import item_bits
from tests import definitions
from tests.compare.cases import clash, clusters, named_clusters, pruned, share, some_trees, store
from tests.definitions import leaves, newick, parts, random_tree, tree
from tests.graph.runs import result_of
from tests.real_data import real

SETTINGS = {
    "same items": [("abcdefg", True)] * 3,
    "other items": [("abcdefgx", True), ("bcdefg", True), ("abcdefgyz", True)],
    "unrooted": [("abcdefg", False)] * 3,
    "mixed": [("abcdefg", True), ("abcdefg", False), ("abcdefg", True)],
    "mixed on other items": [("abcdefgx", False), ("bcdefg", True), ("bcdefgyz", False)],
}


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS.keys())
def test_agrees_with_pruning_each_tree(graph, setting):
    common = frozenset.intersection(*(frozenset(labels) for labels, _ in setting))
    rooted = all(rooted for _, rooted in setting)
    trees, both = {}, random_tree("abcdefgxyz", random.Random(1))
    for name, (labels, is_rooted) in zip("pqr", setting, strict=True):
        given = [*some_trees(name, labels), pruned(both, labels)]
        store(graph, name, given, "all", rooted=is_rooted)
        trees[name] = [pruned(g, common) for g in given]
    sets = {name: [named_clusters(g, rooted) for g in trees[name]] for name in trees}
    f = {
        c: {name: share(sets[name], lambda held, c=c: c in held) for name in sets}
        for c in set().union(*(held for name in sets for held in sets[name]))
    }
    found = graph.compare("all")
    report = found.report()
    assert (set(found.items), found.rooted, found.exact) == (common, rooted, True)
    assert {frozenset(row["members"]): approx(row["f_s"]) for row in report["clusters"]} == f
    differences = [row["difference"] for row in report["clusters"]]
    assert differences == approx(
        sorted(max(x.values()) - min(x.values()) for x in f.values())[::-1]
    )

    def excluded(c, name):
        return any(f[d][name] > 0.5 and clash(c, d, None if rooted else common) for d in f)

    for row in report["clusters"]:
        c = frozenset(row["members"])
        holders = sum(value > 0 for value in f[c].values())
        assert row["status"] == [None, "private", "partial", "shared"][holders]
        assert ("rival" in row) == (max(f[c].values()) > 0.5 and any(excluded(c, n) for n in sets))
        if "rival" in row:
            assert clash(c, set(row["rival"])) and f[frozenset(row["rival"])][row["rival_in"]] > 0.5
    assert report["totals"]["conflicting"] > 0

    def spread(names):
        rows = ([x[name] for name in names] for x in f.values())
        return statistics.mean(statistics.stdev(row) for row in rows if max(row) >= 0.1)

    assert report["totals"]["spread"] == approx(spread("pqr"))
    for a, b in product(sets, sets):
        distance = statistics.mean(len(x ^ y) for x, y in product(sets[a], sets[b]))
        assert found.distances().loc[a, b] == approx(distance)
        assert found.distances("spread").loc[a, b] == approx(spread([a, b]))
    for row in report["pairs"]:
        a, b = row["a"], row["b"]
        assert row["shared"] == sum(x[a] > 0 < x[b] for x in f.values())
        assert row["only_a"] == sum(x[a] > 0 == x[b] for x in f.values())
        assert row["only_b"] == sum(x[b] > 0 == x[a] for x in f.values())
        sides = product(f, [(a, b), (b, a)])
        assert row["conflicting"] == sum(f[c][x] > 0.5 and excluded(c, y) for c, (x, y) in sides)
        shapes = [set(map(frozenset, sets[name])) for name in (a, b)]
        assert row["shared_dendrograms"] == len(shapes[0] & shapes[1]) > 0
        held = [set().union(*map(parts, trees[name])) for name in (a, b)]
        assert row["shared_subtrees"] == (len(held[0] & held[1]) if rooted else None)

    scored = found.contrast_rows("p", "q")
    assert len(scored) == sum(x["p"] > 0 for x in f.values())
    for row in scored:
        assert (row["own_f_s"], row["f_s"]) == approx([*f[frozenset(row["members"])].values()][:2])
        if rooted:
            expected = definitions.frequencies(tree(row["subtree"]), trees["q"])
            assert [row[key] for key in ("f_g", "f_rg", "f_s", "f_rs")] == approx(expected)
        else:
            assert row["f_g"] is row["f_rs"] is None
    if rooted:
        f_g = {
            part: {n: share(trees[n], lambda g, part=part: part in parts(g)) for n in trees}
            for part in set().union(*(parts(g) for name in trees for g in trees[name]))
        }
        expected = {part: x for part, x in f_g.items() if sum(map(bool, x.values())) > 1}
        assert {tree(r["subtree"]): approx(r["f_g"]) for r in found.subtree_rows()} == expected


def test_clusters_that_pruning_makes_equal_count_once(graph):
    store(graph, "wide", "(((A,B),X),C);")
    store(graph, "narrow", "((A,B),C); ((A,C),B);")
    found = graph.compare("wide", "narrow")
    assert found.cluster_rows("shared")[0]["f_s"] == {"wide": 1.0, "narrow": 0.5}
    assert "3 common items: wide loses X." in found.notes[0]


@pytest.mark.parametrize("seed", range(20))
def test_rivals_agree_with_the_definition(seed):
    rng, items = random.Random(seed), [f"{number:02}" for number in range(70)]
    base = random_tree(items, rng, 4)
    held = [
        clusters(base),
        clusters(random_tree(items, rng, 3)),
        {*rng.sample(sorted(clusters(base), key=sorted), 9)},
    ]
    every = sorted(set().union(*held), key=sorted)
    majority = np.array([[rng.uniform(0.6, 1) * (c in own) for own in held] for c in every])
    found = rivals(np.array([item_bits(map(int, c), 70) for c in every]), 70, majority)
    for (row, c), column in product(enumerate(every), range(3)):
        strength = [f * clash(c, d) for d, f in zip(every, majority[:, column], strict=True)]
        assert found[row, column] == (np.argmax(strength) if any(strength) else -1)


def test_an_outgroup_keeps_the_other_contrasts(graph):
    store(graph, "held", "(((a,b),c),d,z); (((a,c),b),d,z);", rooted=False, outgroup="z")
    store(graph, "rooted", "((a,b),(c,(d,z)));")
    rows = graph.compare("rooted", "held").contrast_rows("rooted", "held")
    assert {row["subtree"]: row["f_g"] for row in rows} == {"(a,b)": 0.5, "((a,b),c)": 0.5}


def test_spellings_meet_unless_a_collection_tells_them_apart(graph):
    store(graph, "spaced", "(('a b',c),('aA',d));")
    store(graph, "scored", "((a_b,c),(aA,d));")
    store(graph, "both", "(((a_b,c),'a b'),(aA,d));")
    found = graph.compare("spaced", "scored")
    assert found.items == ("a b", "aA", "c", "d") and "only by _ and space" in found.notes[0]
    assert found.pairs().loc[0, ["robinson_foulds", "shared_dendrograms"]].tolist() == [0, 1]
    assert graph.compare("both", "scored").report()["collections"][0]["left_out"] == ["a b"]


def test_same_reads_one_label_as_another(graph):
    store(graph, "old", "((a,b),(c,d));")
    store(graph, "new", "((z,b),(c,d));")
    assert graph.compare("old", "new", same={"z": "a"}).distances().iloc[0, 1] == 0
    for same, message in [({"y": "a"}, "Unknown item y"), ({"b": "c"}, "one item of b, c")]:
        with pytest.raises(dg.InputError, match=message):
            graph.compare("old", "new", same=same)


def test_row_numbers_match_only_within_one_source(graph):
    first, second = np.random.default_rng(0).random((2, 6, 2))
    graph.add(dg.ties(first), "first")
    graph.add(dg.ties(first, linkage="single"), "again")
    graph.add(dg.ties(second), "second")
    assert len(graph.compare("first", "again").items) == 6
    with pytest.raises(dg.InputError, match="--same-items"):
        graph.compare("first", "second")
    with pytest.raises(dg.InputError, match="--same-items"):
        graph.recipe("differences", "first", "second")
    assert len(graph.compare("first", "second", same_items=True).items) == 6


def test_a_cluster_below_a_floor_is_unknown_and_not_zero(graph):
    whole = result_of(["((a,b),(c,d))"] * 9 + ["((a,c),(b,d))"])
    table = whole.run.clusters
    kept = replace(table.take(table.frequency > 0.2), floor=0.2)
    graph.add(dg.Result(replace(whole.run, clusters=kept)), "floored")
    store(graph, "other", "((a,c),(b,d));")
    found = graph.compare("floored", "other")
    row = next(row for row in found.cluster_rows() if row["members"] == ["a", "c"])
    assert (row["f_s"]["floored"], row["f_s_interval"]) == (None, {"floored": [0, 0.2]})
    assert (row["status"], row["difference"], row["difference_interval"]) == (
        "unknown",
        0.8,
        [0.8, 1],
    )
    assert not found.exact and found.distances().iloc[0, 1] == approx(3.6)
    in_cypher = graph.recipe_answer("differences", "floored", "other").rows
    assert [r["difference"] for r in in_cypher] == approx(found.clusters().difference.tolist())


def test_a_samples_intervals_cover_the_truth(graph):
    rng, population = random.Random(0), some_trees(3, count=40)
    store(graph, "truth", population, "runs")
    store(graph, "other", some_trees(4), "runs")
    for number in range(8):
        graph.add(result_of(rng.choices(population, k=150), sample=True), f"s{number}", "runs")
    found = graph.compare("runs")
    pairs = {(row["a"], row["b"]): row for row in found.report()["pairs"]}
    truth = pairs["other", "truth"]
    assert not found.exact and "robinson_foulds_interval" not in truth
    for measure, widest in [("robinson_foulds", 1), ("spread", 0.2)]:
        bounds = [pairs["other", f"s{number}"][f"{measure}_interval"] for number in range(8)]
        assert sum(low < truth[measure] < high for low, high in bounds) >= 7
        assert max(high - low for low, high in bounds) < widest
        assert found.distances(measure).attrs["exact"] is False
    unseen = next(row for row in found.cluster_rows() if row["f_s"]["truth"] == 0)
    assert unseen["f_s_interval"]["s0"] == approx([0, 0.025], abs=1e-3)


def test_pruning_a_stored_sample_gives_estimates_but_keeps_what_is_certain(graph, monkeypatch):
    rng = random.Random(0)
    trees = [random_tree([tree("((a,b),x)"), *"cdefg"], rng) for _ in range(60)]
    store(graph, "narrow", [pruned(g, "abcdefg") for g in trees])
    monkeypatch.setattr(budget, "STORED_SUBTREES", 10)
    store(graph, "wide", trees)
    found = graph.compare("wide", "narrow")
    for row in found.cluster_rows():
        assert ("f_s_interval" in row) == (row["members"] != ["a", "b"])
    assert not found.report()["totals"]["complete"]


def test_no_mean_is_taken_across_kinds(graph):
    graph.add(result_of(["((a,b),c)"], kind="resampled"), "drawn")
    store(graph, "read", "((a,c),b);")
    found = graph.compare("drawn", "read")
    assert "spread" not in found.report()["totals"] and "each kind" in found.notes[0]
    assert graph.recipe("occurrence_by_study", "a,b").kind.tolist() == ["imported", "resampled"]


def test_collections_without_clusters_can_be_compared(graph):
    store(graph, "star", "(a,b,c,d);")
    store(graph, "again", "(a,b,c,d);")
    found = graph.compare("star", "again")
    assert found.clusters().empty and found.contrasts("star", "again").empty
    assert found.distances().to_numpy().tolist() == [[0, 0], [0, 0]]
    assert "0 clusters" in found._repr_html_()


def test_the_four_python_analyses_as_one_study(graph):
    import dendropy

    files = {
        "beast": "beast.first201.trees",
        "mb1": "mb.run1.t",
        "mb2": "mb.run2.t",
        "ml": "mlboots.newick.tre",
    }
    taxa, splits = dendropy.TaxonNamespace(), {}
    for name, file in files.items():
        path = real(f"trees/pythonidae.{file}")
        graph.add(dg.import_trees(path, instances=False), name, "pythons")
        text = re.sub(r"melanocepha\b", "melanocephalus", path.read_text())
        schema = "newick" if name == "ml" else "nexus"
        options = {"schema": schema, "taxon_namespace": taxa, "rooting": "force-unrooted"}
        splits[name] = dendropy.TreeList.get(data=text, **options).split_distribution()
    cut = graph.compare("pythons")
    assert len(cut.items) == 32 and not cut.rooted
    assert "--same 'Antaresia_melanocepha=Antaresia melanocephalus'" in " ".join(cut.notes)
    found = graph.compare("pythons", same={"Antaresia_melanocepha": "Antaresia melanocephalus"})
    assert len(found.items) == len(taxa) == 33
    for row in found.cluster_rows():
        mask = taxa.taxa_bitmask(labels=row["members"])
        mask ^= taxa.all_taxa_bitmask() * (mask & 1)
        assert row["f_s"] == approx({name: splits[name][mask] for name in files})
    spread = found.distances("spread")
    assert min(combinations(files, 2), key=spread.loc.__getitem__) == ("mb1", "mb2")


@pytest.mark.parametrize("rooted", [True, False])
def test_frequency_on_common_items_agrees_with_pruning(graph, rooted):
    given = {
        "p": some_trees(1, "abcdexy"),
        "q": some_trees(2, "abcdez"),
        "r": some_trees(3, "abcde"),
    }
    for name, trees in given.items():
        store(graph, name, trees, rooted=rooted)
    store(graph, "unrelated", "((a,u),v);")
    asked = [tree(text) for text in ("(a,b)", "((a,x),(b,c))", "(((b,c),d),(e,z))", "(d,e)")]
    rows = iter(graph.frequency_rows(*map(newick, asked), common_items=True))
    for c in (pruned(g, "abcde") for g in asked):
        for name, trees in given.items():
            row, trees = next(rows), [pruned(g, "abcde") for g in trees]
            assert (row["collection"], row["common_items"], row["missing"]) == (name, 5, [])
            if rooted:
                found = [row[key] for key in ("f_g", "f_rg", "f_s", "f_rs")]
                assert found == approx(definitions.frequencies(c, trees))
            else:
                held = share(trees, lambda g, c=c: leaves(c) in clusters(g, False))
                assert row["f_s"] == approx(1 if len(leaves(c)) == 4 else held)
        row = next(rows)
        assert (row["status"], row["f_s"]) == ("items_missing", None)


def test_a_collection_replaced_after_the_comparison_is_not_mixed_in(graph):
    store(graph, "x", "((a,b),c);")
    store(graph, "y", "((a,c),b);")
    found = graph.compare("x", "y")
    graph.add(dg.import_trees("((b,c),a);"), "y", replace=True)
    with pytest.raises(dg.InputError, match="Compare again"):
        found.contrasts("x", "y")


def test_a_pruned_answer_still_names_identical_items(graph):
    for name, labels in (("one", "abcdx"), ("two", "abcdy")):
        graph.add(dg.ties(DataFrame({"x": [0, 0, 0, 5, 20]}, index=list(labels))), name)
    graph.add(dg.ties(DataFrame({"x": [0, 0, 0, 5]}, index=list("abcd"))), "whole")
    for row in graph.frequency_rows("a,b,x", common_items=True):
        assert (row["f_s"], row["whole_class"]["f_s"]) == (0, 1)
        assert "is a,b on the common items. It splits the identical items" in row["note"]
