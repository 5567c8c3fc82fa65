"""Questions across 200 stored collections, on a local server of its own."""

import os
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import dendrograph as dg
from benchmarks.measure import Row, best_time, command
from dendrograph.api.recipes import recipes
from dendrograph.api.server import LocalServer

IRIS = Path(__file__).parent.parent / "examples" / "iris.csv"
LIMIT = 1.0


def run():
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DENDROGRAPH_HOME=home):
        os.environ.pop("DENDROGRAPH_URI", None)
        try:
            with dg.connect() as graph:
                yield from measured(graph)
        finally:
            LocalServer().stop()


def variant(table, seed):
    """The table with a few measurements off by one step, which moves its ties."""
    rng, values = np.random.default_rng(seed), table.to_numpy(copy=True)
    cells = rng.integers(values.size, size=len(table) // 15)
    values.flat[cells] += rng.choice([-0.1, 0.1], cells.size)
    return pd.DataFrame(values.round(6), table.index, table.columns)


def row(job, door, seconds, megabytes=None, limited=True):
    target = {"target": f"{LIMIT:g} s", "met": seconds < LIMIT} if limited else {}
    return Row(job, door, seconds, megabytes, **target)


def both_doors(job, call, arguments, limited=True):
    yield row(job, "Python", best_time(call), limited=limited)
    yield row(job, "command", *min(command(*arguments) for _ in range(3)), limited)


def measured(graph):
    iris = pd.read_csv(IRIS, index_col=0).select_dtypes("number")
    for seed in range(200):
        graph.add(dg.ties(variant(iris, seed)), f"iris{seed}", "iris")
    table = graph.clusters("iris0")
    first, second = table[(table.f_s < 1) & (table["size"] > 2)].members.iloc[[0, -1]]
    yield from both_doors(
        "All four frequencies of a set in 200 collections",
        lambda: graph.frequency(first),
        ["frequency", ",".join(first)],
    )
    questions = {
        "occurrence": {"labels": first},
        "joint_frequency": {"clusters": [first, second]},
        "companions": {"item": first[0], "top": 10},
        "nearest_clusters": {"labels": first, "top": 5},
    }
    for name, parameters in questions.items():
        text, given = recipes(name)[0]["cypher"], parameters | {"collections": None}
        seconds = best_time(lambda text=text, given=given: graph.cypher_answer(text, given))
        yield row(f"The recipe {name} in 200 collections", "Cypher", seconds, limited=False)

    def compared(job, *names, limited=True):
        return both_doors(
            job, lambda: graph.compare(*names).report(10), ["compare", *names], limited
        )

    yield from compared("Compare two of them, 150 items", "iris0", "iris1")
    text = recipes("differences")[0]["cypher"]
    seconds = best_time(lambda: graph.cypher(text, {"collection": "iris0", "other": "iris1"}))
    yield row("Compare two of them, 150 items", "Cypher", seconds)
    yield from compared("Compare all 200", "iris", limited=False)
    for items in (15, 1500):
        values = np.random.default_rng(0).normal(size=(items, 4))
        points = pd.DataFrame(values, [f"p{number}" for number in range(items)])
        for linkage in ("average", "ward"):
            graph.add(dg.ties(points, linkage=linkage), f"{linkage}{items}", f"points{items}")
        yield from compared(f"Compare two linkages, {items:,} items", f"points{items}")
    graph.add(dg.ties(iris.iloc[10:]), "fewer")
    yield from compared("Compare two, pruned to 140 common items", "iris0", "fewer", limited=False)
    graph.add(dg.stability(iris, noise=0.1), "noisy")
    yield from compared("Compare ties with noisy replicates, 150 items", "iris0", "noisy")
