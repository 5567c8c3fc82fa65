"""Storing, deleting and querying, on a local server of its own."""

import os
import random
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import neo4j
import psutil

import dendrograph as dg
from benchmarks.measure import Row, best_time, command
from dendrograph.api.server import LocalServer
from dendrograph.cypher.analysis.scoring import members_of_parts
from dendrograph.cypher.store.clusters import ensure_table, write_items, write_table
from dendrograph.cypher.store.deleting import clear_pending
from dendrograph.cypher.store.writer import Pending, writing
from dendrograph.engine.query import parse_cluster
from dendrograph.engine.trees.newick import subtree_texts

IRIS = Path(__file__).parent.parent / "examples" / "iris.csv"
BASELINE = Path(__file__).with_name("merge_baseline.cypher").read_text()


def once(work):
    return best_time(work, 1)


def limited(job, door, seconds, limit, megabytes=None, remark=""):
    return Row(
        job, door, seconds, megabytes, target=f"{limit:g} s", met=seconds <= limit, remark=remark
    )


def merge(graph, run):
    """Write what `add` does, with the subtrees by MERGE, and leave it pending."""
    held, items = run.collection, len(run.labels)
    with writing(graph.database) as writer, graph.database.session(neo4j.WRITE_ACCESS) as session:
        pending = Pending(writer)
        write_items(pending, run, held.height)
        write_table(pending, run.clusters)
        clusters = ensure_table(pending, held.clusters)
        ids, child = [digest.hex() for digest in held.digests], held.dag.child.tolist()
        columns = (held.size, held.nodes, held.count, held.height)
        rows = [
            {
                "id": subtree, "size": size, "nodes": nodes, "count": int(count), "height": height,
                "frequency": count / run.dendrograms, "root": size == items,
                "cluster": clusters[row],
                "subtrees": [ids[u] for u in child[begin:end] if u >= items],
                "items": [run.labels[u] for u in child[begin:end] if u < items],
            }
            for subtree, row, (begin, end), size, nodes, count, height in zip(
                ids[items:], held.cluster.tolist(), pairwise(held.dag.start.tolist()),
                *(column[items:].tolist() for column in columns), strict=True,
            )
        ]  # fmt: skip
        for begin in range(0, len(rows), 5000):
            session.run(BASELINE, token=pending.token, rows=rows[begin : begin + 5000]).consume()


def discard_pending(graph):
    with writing(graph.database) as writer:
        clear_pending(writer)


def small(graph):
    """Two hundred collections of the same items, with different trees."""
    import pandas as pd

    table = pd.read_csv(IRIS, index_col=0).select_dtypes("number")
    rng = random.Random(0)
    results = []
    for _ in range(200):
        changed = table.copy()
        for _ in range(10):
            changed.iat[rng.randrange(150), rng.randrange(4)] += rng.choice([-0.1, 0.1])
        results.append(dg.ties(changed))
    iris, times = dg.ties(IRIS), []
    for _ in range(10):
        times.append(once(lambda: graph.add(iris, name="iris")))
        graph.delete("iris")
    yield limited("Store iris", "Python", median(times[-5:]), 0.3)
    times = [once(lambda r=r: graph.add(r)) / r.run.collection.subtrees for r in results]
    first, last = (1000 * median(part) for part in (times[:20], times[80:100]))
    yield Row(
        "Store 1,000 subtrees, in the last 20 of 100 small collections", "Python", last,
        peer="the first 20", peer_seconds=first, target="no slower", met=last <= 1.1 * first,
    )  # fmt: skip
    pair, subtree = "setosa1,setosa18", "((setosa1,setosa18),setosa41)"
    seconds = best_time(lambda: graph.frequency(subtree, relaxed=False), 30)
    yield limited("f_s and f_g in 200 collections", "Python", seconds, 0.02)
    for cluster in (pair, subtree, "setosa1,versicolor51,virginica101"):
        best_time(lambda c=cluster: graph.frequency(c), 3)
        seconds, megabytes = min(command("frequency", cluster) for _ in range(3))
        yield limited(f"`frequency {cluster}` in 200 collections", "command", seconds, 1, megabytes)
    for line in (["list"], ["cypher", "MATCH (c:Collection) RETURN count(c)"]):
        yield Row(f"`{line[0]}`", "command", *min(command(*line) for _ in range(3)))
    yield Row(
        "Delete 200 small collections",
        "Python",
        once(lambda: graph.delete(*graph.collections().name)),
    )


def paper_scale(graph, data):
    result = dg.ties(data / "tables/dili_maccs.csv", metric="hamming", unique=True)
    job = f"paper scale ({result.run.collection.subtrees:,} subtrees)"

    def fresh():
        return dg.Result(replace(result.run))

    baseline = once(lambda: merge(graph, fresh().run))
    discard_pending(graph)
    seconds = once(lambda: graph.add(fresh(), name="first"))
    server = psutil.Process(LocalServer().status()["pid"]).memory_info().rss / 1e6
    yield Row(
        f"Store {job}", "Python", seconds, None, "UNWIND and MERGE", baseline, "2x",
        2 * seconds <= baseline, f"the server holds {server:,.0f} MB",
    )  # fmt: skip
    yield from contrasts(graph, result)
    again = once(lambda: graph.add(fresh(), name="second"))
    yield Row(
        "Store it again", "Python", again, None, "the first time", seconds, "1x", again < seconds
    )
    graph.delete("second")
    seconds = once(lambda: graph.delete("first"))
    yield Row(
        "Delete it", "Python", seconds, None, "UNWIND and MERGE", baseline, "1x", seconds < baseline
    )


def contrasts(graph, result):
    held = result.run.collection
    nodes = random.Random(0).sample(range(len(held.labels), held.size.size), 3)
    nodes += [int((held.size >= size).argmax()) for size in (3, 10, 40)]
    asked = [*subtree_texts(held, nodes), "(({},{}),{})".format(*result.items[::100])]
    seconds = max(best_time(lambda c=c: graph.frequency(c), 2) for c in asked)
    yield limited("All four contrasts at paper scale, slowest of 7 clusters", "Python", seconds, 3)
    yield Row("The same for a whole dendrogram", "command", *command("frequency", asked[0]))
    query = parse_cluster(asked[3])
    given = {"labels": list(query.labels), "parts": members_of_parts(query), "collections": None}
    for name in ("set", "graph", "relaxed_set", "relaxed_graph"):
        seconds = best_time(lambda n=name: graph.database.read(f"analysis/{n}_frequency", **given))
        yield Row(f"{name}_frequency.cypher at paper scale, 3 items", "Cypher", seconds)


def large(graph):
    import numpy as np

    ladder = "(" * 2999 + "0" + "".join(f",{number})" for number in range(1, 3000)) + ";"
    points = np.random.default_rng(0).normal(size=(10_000, 5))
    for job, result in (
        ("a ladder of 3,000", dg.import_trees(ladder)),
        ("10,000 items", dg.ties(points)),
    ):
        yield Row(f"Store {job}", "Python", once(lambda r=result: graph.add(r, name="large")))
        yield Row(f"Load {job}", "Python", once(lambda: graph.load("large")))
        graph.delete("large")


def run():
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DENDROGRAPH_URI", None)
        os.environ["DENDROGRAPH_HOME"] = home
        try:
            yield Row(
                "First start of the server, downloads aside", "command", command("db", "start")[0]
            )
            with dg.connect() as graph:
                yield from small(graph)
                yield from large(graph)
                if data := os.environ.get("DENDROGRAPH_TEST_DATA"):
                    yield from paper_scale(graph, Path(data))
        finally:
            LocalServer().stop()
            os.environ.clear()
            os.environ.update(before)
