"""Each recipe's rows, against the trees that were stored."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from pytest import approx

import dendrograph as dg
from dendrograph.api.recipes import recipes
from dendrograph.engine.trees.intervals import share_interval
from tests.compare.cases import clash, clusters, holds, share, some_trees, store, subsets
from tests.definitions import jaccard, leaves, parts, tree
from tests.graph.runs import result_of

ITEMS = frozenset("abcdef")
TREES = {"rooted": some_trees(1, "abcdef"), "unrooted": some_trees(2, "abcdef", widest=2)}
ASKED = [
    frozenset("bcdef"),
    frozenset("abcde"),
    frozenset("ab"),
    *sorted(clusters(TREES["rooted"][0]), key=sorted),
    *sorted(clusters(TREES["unrooted"][0], False), key=sorted),
]


@pytest.fixture
def rows(graph):
    return lambda *arguments, **options: graph.recipe_answer(*arguments, **options).rows


@pytest.fixture
def stored(graph):
    for name, trees in TREES.items():
        store(graph, name, trees, "main", rooted=name == "rooted")
    store(graph, "lacking", "((x,y),z);", "side")


def of(rows, name):
    return [row for row in rows if row["collection"] == name]


def f_s(name, cluster):
    return share(TREES[name], lambda g: holds(g, cluster, name == "rooted"))


def test_every_recipe_can_be_pasted_into_browser(graph, stored):
    assert len(recipes()) >= 15
    for recipe in recipes():
        [example] = re.findall(r"// :param (.*)", recipe["cypher"])
        parameters = graph.cypher_answer(f"RETURN {example} AS given").rows[0]["given"]
        assert set(parameters) == set(re.findall(r"\$(\w+)", recipe["cypher"]))
        assert graph.cypher_answer(recipe["cypher"], parameters).columns


def test_occurrence_and_holding_dendrograms(rows, stored):
    for cluster in ASKED:
        found, holders = rows("occurrence", cluster), rows("holding_dendrograms", cluster)
        for name, trees in TREES.items():
            assert of(found, name)[0]["f_s"] == approx(f_s(name, cluster))
            assert sum(row["weight"] for row in of(holders, name)) / 9 == approx(f_s(name, cluster))
            instances = [x for row in of(holders, name) for x in row["instances"]]
            numbers = [i + 1 for i, g in enumerate(trees) if holds(g, cluster, name == "rooted")]
            assert sorted(int(x[-1]) for x in instances) == numbers
        assert (found[-1]["f_s"], found[-1]["missing"]) == (None, sorted(cluster))
        main, side = rows("occurrence_by_study", cluster)
        present = sum(f_s(name, cluster) > 0 for name in TREES)
        assert (main["present"], main["absent"], main["unseen"]) == (present, 2 - present, 0)
        assert (side["absent"], side["lacking"], side["missing"]) == (0, 1, sorted(cluster))


def test_joint_frequency(rows, stored):
    for asked in [*combinations(ASKED, 2), ASKED[3:6], ASKED[3:4] * 2, ASKED[:1]]:
        found = rows("joint_frequency", *asked)
        for name, trees in TREES.items():
            held = [all(holds(g, c, name == "rooted") for c in asked) for g in trees]
            assert of(found, name)[0]["joint"] == approx(share(held, bool))
        assert (found[-1]["joint"], found[-1]["high"]) == (None, None)


def first_cluster(g, item):
    return leaves(next(part for part in parts(g) if item in part))


def companions(g, item, rooted):
    if rooted:
        return first_cluster(g, item) - {item}
    sides = [side for side in [*clusters(g, False), *subsets(ITEMS, [1])] if item not in side]
    branches = [side for side in sides if not any(side < other for other in sides)]
    return [x for branch in branches if len(branch) < max(map(len, branches)) for x in branch]


def test_companions_and_unstable_items(rows, stored):
    for item in ITEMS:
        found = rows("companions", item)
        for name, trees in TREES.items():
            met = Counter(x for g in trees for x in companions(g, item, name == "rooted"))
            assert {r["companion"]: approx(9 * r["share"]) for r in of(found, name)} == met
        assert (found[-1]["share"], found[-1]["missing"]) == (None, [item])
    places = {x: Counter(first_cluster(g, x) for g in TREES["rooted"]) for x in ITEMS}
    expected = {x: [len(met), max(met.values()) / 9] for x, met in places.items() if len(met) > 1}
    found = rows("unstable_items", "rooted")
    assert {row["item"]: approx([row["places"], row["share"]]) for row in found} == expected
    with pytest.raises(dg.InputError, match="--outgroup"):
        rows("unstable_items", "unrooted")


@pytest.mark.parametrize("name", TREES)
def test_nearest_enclosing_and_rival_clusters(rows, stored, name):
    rooted = name == "rooted"
    held = set().union(*(clusters(g, rooted) for g in TREES[name])) | ({ITEMS} if rooted else set())

    def found(recipe, cluster, value="f_s", **options):
        answer = rows(recipe, cluster, within=name, top=99, **options)
        return {frozenset(row["members"]): approx(row[value]) for row in answer if row["members"]}

    for c in ASKED:
        assert found("nearest_clusters", c, "jaccard") == {d: jaccard(c, d) for d in held if c & d}
        around = {d: f_s(name, d) for d in held if c <= d and f_s(name, d) >= 0.2}
        assert found("enclosing_clusters", c, least=0.2) == around
        against = {d: f_s(name, d) for d in held if clash(c, d, None if rooted else ITEMS)}
        rivals = found("rivals", c)
        assert against == rivals | ({} if rooted else {ITEMS - d: f for d, f in rivals.items()})
    [best] = rows("nearest_clusters", {*ASKED[3], "x"}, within="rooted", top=1)
    assert (set(best["members"]), best["missing"]) == (ASKED[3], ["x"]) and best["jaccard"] < 1


def test_shapes_dendrograms_and_contested_clusters(rows, stored):
    trees = TREES["rooted"]
    expected = {g: approx(times / 9) for g, times in Counter(trees).items()}
    assert {tree(r["subtree"]): r["f_g"] for r in rows("shapes", ITEMS, within="main")} == expected
    found = rows("commonest_dendrograms", "rooted")
    assert {tree(row["newick"]): row["share"] for row in found} == expected
    found = rows("contested_clusters", "rooted")
    held = {c: f_s("rooted", c) for g in trees for c in clusters(g)}
    assert {frozenset(r["members"]): approx(r["f_s"]) for r in found} == {
        c: f for c, f in held.items() if f < 1
    }
    assert abs(found[0]["f_s"] - 0.5) == approx(min(abs(f - 0.5) for f in held.values()))


@pytest.mark.parametrize("rooted", [True, False])
def test_comparisons_in_cypher_agree_with_compare(graph, rows, rooted):
    for seed, name in enumerate("pq"):
        store(graph, name, some_trees(seed) + some_trees(5, count=2), rooted=rooted)
    found = graph.compare("p", "q")
    [pair], table = found.report()["pairs"], found.table

    def key(members):
        return frozenset(members if rooted or "a" not in members else set("abcdefg") - set(members))

    f = {key(row["members"]): row["f_s"] for row in found.cluster_rows()}
    listed = rows("differences", "p", "q")
    assert {key(r["members"]): {"p": r["f_s"], "q": r["other_f_s"]} for r in listed} == f
    assert [row["difference"] for row in listed] == approx(table.difference.tolist())
    private = {key(row["members"]) for row in rows("private_clusters", "p", "q")}
    assert private == {c for c in f if not f[c]["q"]}
    conflicts = rows("conflicts", "p", "q") + rows("conflicts", "q", "p")
    assert len(conflicts) == pair["conflicting"] > 0
    assert all(clash(set(row["members"]), set(row["rival"])) for row in conflicts)
    shared = rows("shared_subtrees", "p", "q", top=999)
    assert len(shared) == pair["shared_subtrees" if rooted else "shared_dendrograms"]
    assert sum(row["dendrogram"] for row in shared) == pair["shared_dendrograms"] > 0
    [row] = rows("distances")
    assert (row["robinson_foulds"], row["spread"]) == approx(
        (pair["robinson_foulds"], pair["spread"])
    )
    robust = {key(row["members"]): row["lowest"] for row in rows("robust_clusters", least=0.05)}
    assert robust == {c: min(x.values()) for c, x in f.items() if min(x.values()) >= 0.05} != {}


@pytest.mark.parametrize("recipe", ["differences", "private_clusters", "conflicts"])
def test_what_cypher_cannot_compare_is_refused(rows, stored, recipe):
    for other, why in [("lacking", "items"), ("unrooted", "roots")]:
        with pytest.raises(dg.InputError, match=f"The {why} .*differ. Use `compare`"):
            rows(recipe, "rooted", other)


def test_spellings_meet(graph, rows, caplog):
    store(graph, "spaced", "(('a b',c),d);")
    store(graph, "scored", "((a_b,c),e);")
    assert [row["f_s"] for row in rows("occurrence", "a_b,c")] == [1, 1]
    assert "In spaced: Read a_b as 'a b'" in caplog.text
    assert [row["companion"] for row in rows("companions", "a b")] == ["c", "c"]
    [row] = rows("item_overlap", "spaced")
    assert (row["collection"], row["common"], row["extra"], row["missing"]) == (
        "scored",
        2,
        1,
        ["d"],
    )


def test_a_samples_answers_have_intervals(graph, rows):
    trees = ["((a,b),(c,d))"] * 6 + ["(((a,b),c),d)"] * 3 + ["(((a,c),b),d)"]
    graph.add(result_of(trees, sample=True), "drawn")
    store(graph, "exact", "((a,b),(c,d));", "other")
    for question, expected in [
        (("joint_frequency", "a,b", "c,d"), 0.6),
        (("joint_frequency", "a,b", "a,d"), 0),
        (("occurrence", "a,d"), 0),
        (("companions", "a"), 0.9),
        (("nearest_clusters", "a,c"), 0.1),
        (("rivals", "a,b"), 0.1),
    ]:
        row = rows(*question, within="drawn")[0]
        assert (row["low"], row["high"]) == approx(share_interval(expected, 10), abs=1e-5)
    row = rows("commonest_dendrograms", "drawn")[0]
    assert (row["low"], row["high"]) == approx(share_interval(0.6, 10), abs=1e-5)
    assert rows("occurrence_by_study", "a,d")[0]["unseen"] == 1
    [row] = rows("distances")
    assert row["spread"] is row["robinson_foulds"] is None and "estimates" in row["remark"]


def test_methods_and_ties(graph, rows):
    line = {"name": list("abcd"), "x": [0, 1, 2, 9]}
    for linkage in ("average", "single", "complete"):
        result = dg.ties(pd.DataFrame(line).set_index("name"), linkage=linkage, digits=2)
        graph.add(result, linkage, "chains" if linkage == "single" else "default")

    def chosen(**where):
        in_cypher = graph.cypher_answer(recipes("methods")[0]["cypher"], {"where": where}).rows
        assert rows("methods", where=where) == in_cypher
        return sorted(row["collection"] for row in in_cypher)

    assert chosen(linkage=["Average", "single"], digits="2.0") == ["average", "single"]
    assert chosen(study="chains", kind="ties", tolerance="1e-9", rooted="true") == ["single"]
    assert graph.frequency("a,b", where={"linkage": "single"}).collection.tolist() == ["single"]
    assert graph.compare(where={"study": "default"}).names == ("average", "complete")
    [row] = rows("ties_of_item", "b", within="average")
    assert (row["height"], row["own"], sorted(row["others"])) == (1, ["b"], [["a"], ["c"]])
    assert rows("ties_of_item", "d") == []


def test_families(graph, rows):
    table = {"fin": list("aabb"), "paint": list("xyxy"), "heat": [100, 104, 200, 300]}
    found = dg.families(table, parameters="fin,paint", outcomes="heat", tau=0.1)
    graph.add(found, "fins")
    assert rows("families_of_item", "fin=a;paint=x")[0]["family"] == found.families().members[0]
    assert rows("families_of_item", "fin=b;paint=x")[0]["family"] == ["fin=b;paint=x"]
    row, best = rows("leading_parameters", "fins")[0], found.relevance().iloc[0]
    assert (row["parameter"], row["relevance"]) == ("fin", approx(best.relevance))


def test_a_set_that_splits_identical_items_gets_a_note(graph, rows, caplog):
    table = pd.DataFrame({"x": [0, 0, 0, 5]}, index=list("abcd"))
    graph.add(dg.ties(table), "alike")
    caplog.clear()
    rows("companions", "a")
    assert not caplog.text
    assert rows("occurrence", "a,b")[0]["f_s"] == 0
    assert "In alike: It splits the identical items a, b, c" in caplog.text


def test_a_sample_does_not_make_its_dendrograms_look_common(graph, rows):
    run = dg.ties(pd.DataFrame({"x": range(6)}, index=list("abcdef")), linkage="single").run
    graph.add(dg.Result(replace(run, listed=run.forest.sample(5, 0), forest=None)), "tied")
    found = rows("commonest_dendrograms", "tied")
    assert {(row["share"], row["low"], row["high"]) for row in found} == {(1 / 42, None, None)}
    graph.add(result_of([tree("((a,b),c)"), tree("((a,c),b)")], sample=True), "drawn")
    assert rows("commonest_dendrograms", "drawn")[0]["low"] == 0


def test_shared_subtrees_are_not_silently_none_when_roots_differ(graph, rows, stored):
    with pytest.raises(dg.InputError, match="roots differ"):
        rows("shared_subtrees", "rooted", "unrooted")
    assert rows("shared_subtrees", "rooted", "lacking") == []
