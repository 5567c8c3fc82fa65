import pytest

from dendrograph import DatabaseError, connect
from tests.graph.runs import census, result_of

DAMAGE = {
    "MATCH ()-[h:HAS_DENDROGRAM]->() WITH h LIMIT 1 DELETE h": "weight that it records",
    "MATCH ()-[h:HAS_SUBTREE]->({newick: '(a,b)'}) SET h.count = 1": "summed count of its parents",
    "MATCH ()-[h:HAS_CLUSTER {certain: false}]->() SET h.frequency = 0.3": "each frequency",
    "MATCH ({newick: '(a,b)'})-[l:CHILD]->({label: 'a'}) DELETE l": "two or more children",
    "MATCH (s {newick: '(a,b)'}) SET s:Dendrogram": "Dendrogram labels",
    "MATCH (:Instance)-[l:OF]->() DELETE l": "An instance",
    "CREATE (:Cluster {id: '1-1', size: 2, members: ['x', 'y']})": "outlives",
    "MATCH (k:Cluster {members: ['a', 'b']}) SET k.members = ['a', 'c']": "follow from the labels",
    "MATCH (s {newick: '(a,b)'}) SET s.id = 'ff'": "follow from the labels",
}


@pytest.mark.parametrize(("damage", "rule"), DAMAGE.items())
def test_check_finds_damage(graph, command, damage, rule):
    graph.add(result_of(["(((a,b),c),d)", "((a,b),(c,d))"], names=["x", "y"]))
    assert command("db", "check")[:2] == (0, "The graph is sound.\n")
    graph.cypher(damage, write=True)
    code, out, _ = command("db", "check")
    assert code == 1 and rule in out


@pytest.mark.parametrize(
    ("theirs", "message"),
    [
        ("(:Store {application: 'dendrograph', format: 2}), (:Pending {token: 't'})", "format 2"),
        ("(:Item {sku: 1})", r"somebody else's .*\(Item\)"),
        ("(:Store {city: 'Lyon', format: 1})-[:SELLS]->(:Collection {name: 'trees'})", "somebody"),
    ],
)
def test_a_newer_or_foreign_database_is_refused_untouched(graph, theirs, message):
    graph.cypher("MATCH (n) DETACH DELETE n", write=True)
    graph.cypher("DROP CONSTRAINT item_label IF EXISTS", write=True)
    graph.cypher(f"CREATE {theirs}", write=True)

    def state():
        queries = ("MATCH (n) RETURN labels(n), n", "SHOW INDEXES YIELD name")
        return [graph.cypher_answer(query) for query in queries]

    before = state()
    with connect() as fresh:
        for attempt in (
            lambda: fresh.add(result_of(["(a,b)"])),
            lambda: fresh.delete("trees"),
            lambda: fresh.frequency("a,b"),
            fresh.collections,
            fresh.check,
        ):
            with pytest.raises(DatabaseError, match=message):
                attempt()
    assert state() == before


def test_data_under_other_labels_is_left_alone(graph):
    graph.cypher("CREATE (:Person)-[:KNOWS]->(:Person)", write=True)
    graph.delete(graph.add(result_of(["(a,b)"])))
    assert census(graph) == {"Person": 2, "KNOWS": 1} and graph.check() == []
