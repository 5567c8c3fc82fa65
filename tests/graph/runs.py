"""Small runs to store, and what the graph holds."""

import random
from dataclasses import replace

from dendrograph.api.result import Result
from dendrograph.engine.core.collecting import listed_run
from tests.definitions import as_collection, random_tree, tree


def result_of(trees, name="trees", *, names=None, sample=False, **fields):
    trees = [tree(g) if isinstance(g, str) else g for g in trees]
    run = listed_run("imported", name, {}, as_collection(trees, names=names, sample=sample))
    return Result(replace(run, **fields))


def random_trees(seed, labels="abcdefg", count=12, widest=2):
    """Trees with repeats, some of which share a certain cluster."""
    rng = random.Random(seed)
    cut = rng.choice([0, 3, 4])

    def one():
        inner = [random_tree(labels[:cut], rng, widest)] if cut else []
        return random_tree([*inner, *labels[cut:]], rng, widest)

    return rng.choices([one() for _ in range(count)], k=count)


def value(graph, query, **parameters):
    [row] = graph.cypher_answer(query, parameters).rows
    [only] = row.values()
    return only


def census(graph):
    """The number of nodes with each label and of relationships of each type, `Store` aside."""
    rows = graph.cypher_answer(
        "CALL () { MATCH (n:!Store) UNWIND labels(n) AS kind RETURN kind "
        "UNION ALL MATCH ()-[r]->() RETURN type(r) AS kind } RETURN kind, count(*) AS n"
    ).rows
    return {row["kind"]: row["n"] for row in rows}
