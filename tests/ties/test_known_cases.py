"""Inputs whose answers are published, or can be worked out by hand."""

import csv
import math
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import dendrograph as dg
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.ties.linkage import LINKAGES
from tests.definitions import tree
from tests.real_data import real
from tests.ties.exhaustive import equidistant, listed, on_a_line, ties_of

IRIS = Path(__file__).parents[2] / "examples" / "iris.csv"


def trees(*texts):
    return set(map(tree, texts))


def totals(result):
    return result.count, len(result.run.clusters), int(result.run.clusters.certain.sum())


def binary_trees(items):
    return math.prod(range(1, 2 * items - 2, 2))


def test_the_toy_example_of_leal_et_al():
    # Three groups far apart: one with no tie, a chain of three and an equilateral triangle.
    points = {"a": (0, 0), "b": (0, 1), "c": (0.98, 0.5), "g": (0, 5), "i": (0, 6), "h": (0, 7)}
    points |= {"d": (20, 0), "e": (21, 0), "f": (20.5, math.sqrt(0.75))}
    result = dg.ties(pd.DataFrame(points).T)
    assert totals(result) == (6, 11, 6)
    a, b, c = "((a,b),c)", "((g,i),h)", "((d,e),f)"
    expected = {a: 1, b: 1 / 2, c: 1 / 3, f"({a},{b})": 1 / 2, f"(({a},{b}),{c})": 1 / 6}
    for subtree, f_g in expected.items():
        found = result.frequency(subtree)
        assert (found.f_g, found.f_s, found.f_rs) == pytest.approx((f_g, 1, 1))
    assert result.frequency("((a,d),g)").f_g == 0


@pytest.mark.parametrize(
    ("linkage", "expected"),
    [
        ("average", (64, 161, 137)),
        ("complete", (2_112, 223, 108)),
        ("single", (11_652_104_938_586_112_000, 352, 104)),
    ],
)
def test_iris(linkage, expected):
    assert totals(dg.ties(IRIS, linkage=linkage)) == expected


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("toy", {"metric": "euclidean"}, (6, 11, 6)),
        ("iris", {"metric": "euclidean"}, (64, 161, 137)),
        ("grapevine_ssr", {}, (882, 91, 25)),
        ("grapevine_ssr", {"digits": 2}, (9_450, 105, 23)),
        ("soybean_small", {}, (31_680, 97, 20)),
        ("soybean_small", {"linkage": "complete"}, (15_602_464, 180, 11)),
        ("zoo", {}, (3_585_150_720, 295, 31)),
        ("zoo", {"unique": True}, (121_736_617_200, 492, 8)),
        ("dili_maccs", {"unique": True}, (147_456, 504, 188)),
        ("dili_1666", {"metric": "euclidean", "unique": True}, (63_360, 6_045, 1_228)),
        ("dili_1666", {"metric": "euclidean"}, (12_288, 11_017, 1_287)),
    ],
)
def test_real_tables(name, options, expected):
    assert (
        totals(dg.ties(real(f"tables/{name}.csv"), **{"metric": "hamming"} | options)) == expected
    )


@pytest.mark.parametrize(
    "case",
    [
        "toy.euclidean.average",
        "grapevine_ssr.hamming.average",
        "soybean_small.hamming.complete",
        "zoo.hamming.average",
    ],
)
def test_every_cluster_count_of_real_tables(case):
    name, metric, linkage = case.split(".")
    result = dg.ties(real(f"tables/{name}.csv"), metric=metric, linkage=linkage)
    with real(f"expected/{case}.tsv").open() as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    assert {frozenset(row["members"]): row["f_s"] for row in result.cluster_rows()} == {
        frozenset(row["members"].split("|")): int(row["dendrograms"]) / result.count for row in rows
    }


def test_the_distinct_subtrees_of_a_run_of_the_papers_size():
    run = dg.ties(real("tables/dili_maccs.csv"), metric="hamming", unique=True).run
    assert (run.collection.roots.size, run.collection.subtrees) == (147_456, 403_929)
    assert run.collection.clusters.ranked().frequency == pytest.approx(run.clusters.frequency)


@pytest.mark.parametrize("linkage", ["average", "complete"])
def test_four_points_on_a_line(linkage):
    expected = trees("((A,B),(C,D))", "((A,(B,C)),D)", "(A,((B,C),D))")
    assert listed(dg.ties(on_a_line(0, 1, 2, 3), linkage=linkage)) == expected


@pytest.mark.parametrize("items", [4, 100])
def test_a_path_has_catalan_many_single_linkage_dendrograms(items):
    result = dg.ties(np.arange(float(items))[:, None], linkage="single")
    assert (result.count, result.exact) == (math.comb(2 * items - 2, items - 1) // items, True)


@pytest.mark.parametrize("places", [(0.1, 0.2, 0.3), (1.1, 1.2, 1.3)])
def test_rounding_noise_hides_no_tie(places):
    assert dg.ties(on_a_line(*places)).count == 2


def test_identical_items_are_one_node_and_are_named():
    result = dg.ties(on_a_line(0, 0, 0, 5))
    assert listed(result) == trees("((A,B,C),D)")
    assert "A = B = C" in result.notes[0]
    unique = dg.ties(on_a_line(0, 0, 0, 5), unique=True)
    assert (unique.items, unique.run.same_as) == (("A", "D"), {"B": "A", "C": "A"})


@pytest.mark.parametrize("options", [{}, {"linkage": "centroid"}, {"weighting": "random"}])
def test_two_items_and_identical_ones_alone_have_one_dendrogram(options):
    assert listed(dg.ties(on_a_line(0, 1), **options)) == trees("(A,B)")
    assert listed(dg.ties(on_a_line(2, 2, 2), **options)) == trees("(A,B,C)")


def test_average_and_weighted_linkage_differ():
    table = on_a_line(0, 1, 4, 8, 14)
    assert listed(dg.ties(table)) == trees("(((A,B),C),(D,E))")
    assert listed(dg.ties(table, linkage="weighted")) == trees("((((A,B),C),D),E)")


def test_the_shapes_of_a_clique_matter_under_weighted_linkage():
    matrix = pd.DataFrame(9 - 9 * np.eye(5), list("ABCDE"), list("ABCDE"))
    for (x, y), value in {"AB": 1, "AC": 1, "BC": 1, "AD": 2, "BD": 4, "CD": 4, "DE": 3}.items():
        matrix.loc[x, y] = matrix.loc[y, x] = value
    assert ties_of(matrix, linkage="weighted").count == 4


@pytest.mark.parametrize("linkage", LINKAGES[:-1])
def test_a_table_without_ties_has_scipys_dendrogram(linkage):
    points = np.random.default_rng(0).normal(size=(700, 3))
    [ours] = dg.ties(pd.DataFrame(points).rename("{:03}".format), linkage=linkage).dendrograms()
    theirs = hierarchy.linkage(points, linkage)
    assert np.allclose(hierarchy.cophenet(ours.to_linkage()), hierarchy.cophenet(theirs))


@pytest.mark.parametrize("linkage", ["centroid", "median"])
def test_a_tie_among_many_untied_items_is_searched_as_it_is_alone(linkage):
    line = np.array([0.0, 1, 2, 3, 4])
    far = 100 + np.random.default_rng(0).random(300) * 500
    mixed = np.random.default_rng(1).permutation(np.r_[line, far])
    assert dg.ties(mixed, linkage=linkage).count == dg.ties(line, linkage=linkage).count > 1


def test_a_search_of_few_items_has_room_for_all_their_forests():
    assert ties_of(equidistant(7), linkage="ward", digits=1).count == binary_trees(7)


@pytest.mark.parametrize("linkage", ["average", "ward", "centroid"])
def test_an_offset_changes_no_dendrogram(linkage):
    table = pd.read_csv(IRIS, index_col=0)
    near, far = (dg.ties(table + offset, linkage=linkage).clusters() for offset in (0, 10**8))
    assert near[["members", "f_s"]].equals(far[["members", "f_s"]])


@pytest.mark.parametrize("linkage", ["average", "centroid"])
def test_dropping_dead_rows_on_the_way_changes_nothing(linkage):
    points = np.random.default_rng(0).random(3_200) * 500 + 100
    points[::800] = 0, 1, 2, 3
    result = dg.ties(pd.DataFrame(points).rename("{:04}".format), linkage=linkage)
    assert result.count == 3
    theirs = np.sort(hierarchy.linkage(points[:, None], linkage)[:, 2])
    heights = (np.sort(one.height[3_200:]) for one in result.dendrograms())
    assert any(np.allclose(ours, theirs) for ours in heights)


def test_values_whose_squares_vanish_are_refused():
    line = np.array([0.0, 1, 2, 3]) * 1e-170
    assert dg.ties(line, metric="cityblock").count == 3
    with pytest.raises(InputError, match="too small for euclidean"):
        dg.ties(line)
    with pytest.raises(InputError, match="squares the distances"):
        dg.ties(np.abs(line - line[:, None]), distances=True, linkage="ward")


def test_heights_are_scipys_for_ward_and_are_kept_when_they_fall():
    ward = dg.ties(on_a_line(0, 1, 7, 15), linkage="ward").clusters()
    assert list(ward["max_height"]) == pytest.approx([1, 7.5056, 15.1052], abs=1e-4)
    triangle = pd.DataFrame([(0, 0), (10, 0), (5, 9)], index=list("ABC"))
    assert list(dg.ties(triangle, linkage="centroid").clusters()["max_height"]) == [10, 9]


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted", "ward"])
def test_equidistant_items_are_counted_without_listing(linkage):
    result = ties_of(equidistant(45), linkage=linkage)
    assert (result.count, result.exact) == (binary_trees(45), True)
    subtree = result.frequency("((i00,i01),(i02,(i03,i04)))")
    assert subtree.f_g == pytest.approx(binary_trees(41) / binary_trees(45))
    assert subtree.f_s == pytest.approx(binary_trees(5) * subtree.f_g)
    table = result.run.clusters
    assert subtree.f_s < table.floor <= table.frequency.min()
    assert (table.size == 2).sum() == 990


def test_a_count_of_thousands_of_digits_is_written_in_full():
    result = ties_of(equidistant(1500))
    assert result.count == binary_trees(1500)
    assert len(result.summary()["dendrograms"]) > 4_300


def test_countless_dendrograms_can_be_streamed_but_not_written(tmp_path):
    result = ties_of(equidistant(300))
    assert len({tree.to_newick() for tree in islice(result.dendrograms(), 20)}) == 20
    with pytest.raises(InputError, match="--sample"):
        result.export(tmp_path / "all.nwk")


def test_ties_say_why_a_cluster_is_uncertain():
    table = on_a_line(0, 0.5, 3.25, 6.25, 50)
    for options in ({}, {"linkage": "centroid"}, {"weighting": "random", "budget": 20}):
        assert dg.ties(table, **options).run.ties == ((3, ((0, 1), (2,), (3,))),)


def test_random_weighting_is_its_own_kind():
    result = dg.ties(on_a_line(0, 1, 2, 3, 20, 20.5), weighting="random")
    low, high = result.frequency("A,B").f_s_interval
    assert result.run.kind == "random_ties"
    assert 1 / 3 < low < 2 / 3 < high
    assert result.frequency("E,F").exact


@pytest.mark.parametrize("linkage", ["average", "centroid"])
def test_forced_merges_are_certain_under_random_weighting(linkage):
    table = on_a_line(0, 0, 10, 10.5, 20, 21, 22)
    result = dg.ties(table, linkage=linkage, weighting="random", budget=20)
    assert [result.frequency(pair).exact for pair in ("A,B", "C,D", "E,F")] == [True, True, False]


def test_a_search_past_its_budget_is_refused_with_the_way_out():
    with pytest.raises(LimitError, match="--weighting random"):
        ties_of(equidistant(30), linkage="centroid", budget=1000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"linkage": "upgma2"}, "Unknown linkage"),
        ({"tolerance": 0.01}, "--digits"),
        ({"budget": 0}, "--budget"),
        ({"weighting": "fair"}, "--weighting"),
        ({"digits": 99}, "--digits"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        dg.ties(on_a_line(0, 1, 2), **options)


def test_random_weighting_without_ties_weighs_its_one_dendrogram_as_all_the_runs():
    run = dg.ties([0, 1, 3, 7], weighting="random", budget=50).run
    assert run.collection.weights.tolist() == [50]
    assert run.clusters.certain.all()
    assert run.clusters.min_height.tolist() == pytest.approx([1, 2.5, 17 / 3])
