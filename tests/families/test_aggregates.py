from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dendrograph as dg
from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.families.adjacency import Adjacency
from dendrograph.engine.families.reduction import Reduction
from tests.definitions import as_dendrogram, tree
from tests.families.reference import components, factorial, heights_of, summed

ROLES = {"parameters": "a,b", "outcomes": "x,y", "condition": "run", "permutations": 0}


@pytest.fixture(scope="module")
def table():
    return factorial({"a": 4, "b": 3}, lambda t: 1.3**t.a, seed=0, noise=0.06)


@st.composite
def reductions(draw):
    items = draw(st.integers(2, 9))
    rows = draw(st.lists(st.tuples(*[st.integers(0, 2)] * items), min_size=1, max_size=5))
    return [Reduction(1, np.array(row), 0, weight=draw(st.integers(1, 3))) for row in rows]


@given(reductions(), st.sampled_from([0.25, 0.5, 0.6, 0.75, 1]))
def test_families_are_the_components_of_the_matrix_and_blocks_of_its_order(terms, share):
    adjacency, matrix = Adjacency.of(terms), summed(terms)
    assert (adjacency.matrix() == matrix).all()
    found = adjacency.families(share)
    assert sorted(family.items for family in found) == components(matrix, share * matrix[0, 0])
    place = np.argsort(adjacency.order())
    for family in found:
        assert np.ptp(place[list(family.items)]) == len(family.items) - 1
        weakest = min(matrix[pair] for pair in combinations(family.items, 2))
        assert family.share == weakest / matrix[0, 0]
        assert share == 1 or matrix[family.weakest] == weakest


def test_the_four_aggregates_sum_what_they_should(table):
    taus = {"1": [0.1, 0.2, 0.3], "x=5": [0.05, 0.1, 0.2]}
    found = dg.families(table, **ROLES, tau=taus, aspect_ratio={"x": [1, 5]})
    terms = [(each.over, len(each.reductions)) for each in found.analysis.aggregates]
    assert terms == [
        ("all", 18),
        *[("condition", 3)] * 6,
        *[("aspect_ratio", 2)] * 6,
        *[("tau", 3)] * 6,
    ]
    assert {each.tau for each in found.analysis.aggregates if each.over == "aspect_ratio"} == {
        0.1,
        0.2,
    }
    parts = [found.matrix(False, tau=tau, aspect_ratio=name) for name in taus for tau in taus[name]]
    assert sum(parts).equals(found.matrix(False))
    ordered = found.matrix()
    assert ordered.equals(found.matrix(False).loc[ordered.index, ordered.columns])


def test_cliques_are_the_largest_clusters_within_the_threshold(table):
    found = dg.families(table, **ROLES, tau="0.05,0.15", aspect_ratio="x=0.5,1,y=1,2")
    assert {r.aspect_ratio for r in found.analysis.reductions} == {"1", "y=2", "x=0.5", "x=0.5;y=2"}
    for reduction in found.analysis.reductions:
        low = [c for c, h in heights_of(found.tree(reduction)).items() if h <= reduction.tau]
        cliques = {frozenset(items) for items in reduction.members if len(items) > 1}
        assert cliques == {c for c in low if not any(c < other for other in low)}


def test_a_clique_graph_joins_exactly_the_members_of_each_clique(table):
    found = dg.families(table, **ROLES, tau=0.15)
    graph, cliques = found.clique_graph(condition="run=1"), found.cliques(condition="run=1")
    assert sorted(graph) == list(found.items)
    assert sorted(graph.edges) == sorted(p for own in cliques.members for p in combinations(own, 2))
    assert graph.nodes["a=2;b=1"]["a"] == "2"
    with pytest.raises(dg.InputError, match=r"3 reductions fit.*'run=0', 'run=1'"):
        found.clique_graph()


def test_an_aspect_ratio_makes_an_outcome_count_less():
    table = {"name": ["p", "q"], "x": [100, 150], "y": [100, 101]}
    found = dg.families(table, label="name", outcomes="x,y", tau=0.1, aspect_ratio="x=1,5")
    assert found.groups(0.1).set_index("aspect_ratio").groups.to_dict() == {"1": 2, "x=5": 1}


def test_proposed_thresholds_find_the_planted_groups_and_can_be_given_back():
    table = factorial({"a": 3, "b": 8}, lambda t: 2.0**t.a, seed=1, noise=0.01)
    found = dg.families(table, **ROLES, aspect_ratio="x=1,5")
    assert found.families().levels.tolist() == [{"a": ["0"]}, {"a": ["1"]}, {"a": ["2"]}]
    assert f"--tau {found.run.method['tau']}." in found.notes[0]
    again = dg.families(table, **ROLES, aspect_ratio="x=1,5", tau=found.run.method["tau"])
    assert again.run.method == found.run.method


@pytest.mark.parametrize("x", [[1, 1, 1], [1, 2, 4], [0, 0, 5]])
def test_thresholds_are_proposed_for_degenerate_outcomes(x):
    found = dg.families({"name": list("abc"), "x": x}, label="name", outcomes="x")
    assert all(reduction.tau > 0 for reduction in found.analysis.reductions)
    assert found.groups().groups.iloc[-1] == 1


def test_thresholds_that_join_nothing_or_everything_get_a_hint(table):
    notes = dg.families(table, **ROLES, tau=[0.0001, 0.15, 5]).notes
    assert notes == (
        "Hardly any two items share a clique at τ = 0.0001. Try a larger τ.",
        "Nearly all items share one clique at τ = 5. Try a smaller τ.",
    )


def test_survival_is_the_chance_that_noise_leaves_a_family_together():
    table = {"name": list("abcd"), "x": [100, 100, 1000, 1000 * 0.9]}
    options = {"label": "name", "outcomes": "x", "tau": 0.1, "repeats": 400}
    found = dg.families(table, **options, uncertainty=0.01)
    safe, marginal = found.family_rows()
    assert safe["survival"] == 1 > safe["survival_interval"][0]
    assert marginal["survival_interval"][0] < 0.5 < marginal["survival_interval"][1]
    assert not found.notes
    noisy = dg.families(table, **options, uncertainty={"x": 0.05})
    assert "τ = 0.1 at aspect ratio 1 is inside the uncertainty" in noisy.notes[0]
    # The ratio of two measurements has a deviation of 0.071, and must be within ±0.105.
    assert noisy.family_rows()[0]["survival"] == pytest.approx(0.864, abs=0.05)


def test_an_infinite_root_keeps_the_other_heights():
    table = {"name": list("abc"), "x": [0, 0, 1], "y": [10, 11, 0]}
    found = dg.families(table, label="name", outcomes="x,y", tau=0.5)
    assert found.tree(found.reduction()).height[3:] == pytest.approx([1 / 11, np.inf])
    assert dg.families(found, tau=1000).families().members.tolist() == [["a", "b"]]


def test_imported_trees_are_cut_at_their_own_heights():
    trees = dg.import_trees("((a:1,b:1):4,c:5); ((a:1,b:1):4,c:5); ((a:3,b:3):2,c:5);")
    found = dg.families(trees, tau=2, share=0.6)
    assert found.matrix().loc["a"].tolist() == [3, 2, 0]
    assert found.families().empty
    assert found.families(loose=True).share.tolist() == [2 / 3]


@pytest.mark.parametrize(
    ("trees", "options", "message"),
    [
        ("((a,b),c);", {}, "without heights"),
        ("[&U] ((a:1,b:1):1,c:2,d:2);", {}, "unrooted"),
        ("((a:1,b:1):1,c:2);", {"aspect_ratio": "x=2"}, "need the outcomes"),
        ("((a:1,b:1):1,c:2);", {"outcomes": "x"}, "--outcomes is for a table"),
    ],
)
def test_a_collection_that_cannot_be_cut_is_refused(trees, options, message):
    with pytest.raises(dg.InputError, match=message):
        dg.families(dg.import_trees(trees), **options)


def test_shares_in_a_sample_of_dendrograms_are_marked_as_estimates():
    pairs = ("(a,b),c",) * 15 + ("(a,c),b",) * 5
    drawn = [as_dendrogram(tree(f"({pair})")) for pair in pairs]
    sample = dg.Result(listed_run("random_ties", "drawn", {}, collect(drawn, sample=True)))
    found = dg.families(sample, tau=1, share=0.5)
    [family] = found.report()["loose_families"]
    assert family["share_interval"][0] < family["share"] == 0.75 < family["share_interval"][1]
    assert not found.report()["exact"]
    assert "estimates" in found.notes[0]


def test_a_grouped_frame_is_read_with_its_index(table):
    grouped = table.groupby(["a", "b", "run"]).mean()
    assert dg.families(grouped, **ROLES).report() == dg.families(table, **ROLES).report()


def test_a_dask_cluster_gives_the_local_result(table):
    from distributed import LocalCluster

    options = ROLES | {"tau": 0.15, "permutations": 20, "uncertainty": 0.02, "repeats": 10}
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        remote = dg.families(table, **options, scheduler=cluster.scheduler_address)
    assert remote.report() == dg.families(table, **options).report()


def test_labels_stay_text_in_a_notebook():
    table = {"<i>": ["<b>x</b>", "&"], "x": [1, 1]}
    page = dg.families(table, parameters="<i>", outcomes="x", tau=1)._repr_html_()
    assert "&lt;i&gt;=&lt;b&gt;x&lt;/b&gt;" in page
    assert "<i>" not in page


def test_columns_may_be_named_by_numbers(tmp_path):
    (path := tmp_path / "loads.csv").write_text("fin,20,40\na,10,5\nb,11,5\nc,30,9\n")
    found = dg.families(path, parameters="fin", outcomes=20, tau=0.2, permutations=9.0, seed=1.0)
    assert found.families().members.tolist() == [["fin=a", "fin=b"]]
