from itertools import combinations_with_replacement

import pytest

import dendrograph as dg
from dendrograph.cypher.statements import statement
from dendrograph.engine.families.adjacency import Adjacency
from tests.families.reference import factorial, summed
from tests.families.test_command import FINS

TABLE = factorial({"a": 4, "b": 3}, lambda t: 1.3**t.a, seed=0, noise=0.05)
ROLES = {"parameters": "a,b", "outcomes": "x,y", "condition": "run"}
EVERY = {"taus": None, "aspect_ratios": None, "conditions": None}


@pytest.fixture(scope="module")
def found():
    options = {"aspect_ratio": "x=1,5", "share": 0.6, "uncertainty": 0.01, "repeats": 5}
    return dg.families(TABLE, **ROLES, tau="0.1,0.2", **options)


def rows(graph, query, **parameters):
    return graph.cypher(query, parameters).to_dict("records")


def test_an_analysis_comes_back_whole_and_goes_without_a_trace(graph, found):
    graph.add(found, "one")
    graph.add(dg.families(TABLE, **ROLES, tau=0.2), "other")
    graph.delete("other")
    loaded = graph.load("one")
    assert loaded.report() == found.report() | {"name": "one"}
    assert loaded.matrix().equals(found.matrix())
    for stored, made in zip(loaded.analysis.reductions, found.analysis.reductions, strict=True):
        assert sorted(loaded.tree(stored).height) == pytest.approx(sorted(found.tree(made).height))
    assert not graph.check()
    graph.delete("one")
    assert rows(graph, "MATCH (n) WHERE NOT n:Store RETURN n") == []


def test_the_graph_follows_the_schema_and_shares_clusters(graph, found):
    graph.add(found, "one")
    cliques = rows(
        graph,
        """MATCH (:Collection)-[:HAS_AGGREGATE]->(:Aggregate {over: 'all'})-[:SUMS]->
          (r:Reduction {tau: 0.2})-[:CUTS]->(:Instance {condition: 'run=1', aspect_ratio: 'x=5'}),
          (r)-[has:HAS_CLIQUE]->(clique:Cluster)<-[:IN_CLIQUE]-(item:Item)
        WITH clique, has, item ORDER BY item.label
        RETURN collect(item.label) AS members, clique.size AS size, has.diameter AS diameter""",
    )
    expected = found.cliques(tau=0.2, condition="run=1", aspect_ratio="x=5").to_dict("records")
    assert sorted(cliques, key=str) == sorted(expected, key=str)
    [best] = rows(
        graph,
        """MATCH (:Aggregate {over: 'all'})-[ranks:RANKS]->(:Factor {parameters: ['a']})
        MATCH (:Collection)-[:HAS_LEVEL]->(:Level {parameter: 'a', value: '2'})-[:APPLIES_TO]->(i)
        RETURN ranks.relevance AS relevance, ranks.p AS p, count(i) AS items""",
    )
    first = found.aggregate().relevance[0]
    assert best == {"relevance": first.relevance, "p": first.p, "items": 3}
    members = expected[0]["members"]
    assert graph.frequency(members).f_s.tolist() == [found.frequency(members).f_s]


def test_cypher_aggregates_any_selection_as_the_engine_does(graph, found):
    graph.add(found, "one")
    for taus, ratios, conditions in [
        (None, None, None),
        ([0.2], None, None),
        ([0.1], ["x=5"], ["run=0", "run=2"]),
        (None, ["1"], ["run=1"]),
    ]:
        chosen = [
            each
            for each in found.analysis.reductions
            if each.tau in (taus or [each.tau])
            and each.aspect_ratio in (ratios or [each.aspect_ratio])
            and each.condition in (conditions or [each.condition])
        ]
        choice = {"collections": ["one"], "taus": taus, "aspect_ratios": ratios}
        choice["conditions"] = conditions
        families = rows(graph, statement("analysis/selected_families"), **choice)
        assert [row["members"] for row in families] == [
            [found.items[item] for item in family.items]
            for family in Adjacency.of(chosen).families()
        ]
        matrix = summed(chosen)
        entries = rows(graph, statement("analysis/selected_aggregate"), **choice)
        assert [tuple(row.values()) for row in entries] == [
            (found.items[i], found.items[j], matrix[i, j], matrix[i, j] / len(chosen))
            for i, j in combinations_with_replacement(range(len(matrix)), 2)
            if matrix[i, j]
        ]


def test_cypher_aggregates_across_collections_on_their_common_items(graph):
    for name, labels, x in (("p", "abcd", [10, 10, 10, 10]), ("q", "abce", [10, 10, 50, 10])):
        table = {"name": list(labels), "x": x}
        graph.add(dg.families(table, label="name", outcomes="x", tau=0.1), name)
    choice = {"collections": ["p", "q"], **EVERY}
    families = rows(graph, statement("analysis/selected_families"), **choice)
    assert families == [{"members": ["a", "b"], "size": 2, "reductions": 2}]
    entries = rows(graph, statement("analysis/selected_aggregate"), **choice)
    shares = {row["first"] + row["second"]: row["share"] for row in entries}
    assert shares == {"aa": 1, "ab": 1, "ac": 0.5, "bb": 1, "bc": 0.5, "cc": 1}


def test_zeros_and_odd_labels_are_stored_as_they_are(graph):
    table = {"it's`": ["'}) //", "=1", "007"], "x": [0, 0, 1], "y": [10, 11, 0]}
    found = dg.families(table, parameters="it's`", outcomes="x,y", tau=0.5)
    assert graph.load(graph.add(found)).report() == found.report()


def test_the_command_stores_and_cuts_again(graph, command):
    first = command(*FINS, "--tau", "0.1", "--name", "fins", "--format", "json").json
    assert command("families", "--in", "fins", "--format", "json").json == first
    again = command("families", "--in", "fins", "--tau", "0.2", "--format", "json").json
    fresh = command(*FINS, "--tau", "0.2", "--no-store", "--format", "json").json
    assert (again["families"], again["relevance"]) == (fresh["families"], fresh["relevance"])
    loose = command("families", "--in", "fins", "--share", "0.75", "--format", "json").json
    assert (loose["families"], len(loose["loose_families"])) == (first["families"], 4)
    assert command(*FINS, "--tau", "0.2", "--name", "fins").code == 2
    assert rows(graph, "MATCH (c:Collection) RETURN c.name AS name") == [{"name": "fins"}]


def test_tied_dendrograms_are_cut_and_their_reductions_stored(graph, command, tmp_path):
    (tmp_path / "line.csv").write_text("item,x\nA,0\nB,1\nC,2\nD,3\n")
    assert command("ties", tmp_path / "line.csv", "--name", "line").code == 0
    options = ("--tau", "1", "--share", "0.6", "--format", "json")
    found = command("families", "--in", "line", *options, "--name", "cut").json
    # Of ((A,B),(C,D)), ((A,(B,C)),D) and (A,((B,C),D)), two join B and C at height 1.
    assert (found["families"], found["total"]) == ([], 3)
    assert [(f["members"], f["share"]) for f in found["loose_families"]] == [(["B", "C"], 2 / 3)]
    assert command("families", "--in", "cut", "--format", "json").json == found
