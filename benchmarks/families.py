"""d∞* clustering beside centroid linkage, and the families analysis through every door."""

import os
import tempfile
from itertools import product
from pathlib import Path
from unittest import mock

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage

import dendrograph as dg
from benchmarks.measure import Row, best_time, command
from dendrograph.cypher.statements import statement
from dendrograph.loaders.families.clustering import box_dendrogram

OPTIONS = {
    "parameters": "a,b,c,d",
    "outcomes": "x,y,z",
    "condition": "speed",
    "aspect_ratio": "x=1,2,5",
    "tau": "0.05,0.1,0.15,0.2,0.3",
}


def run():
    yield from clustering()
    with tempfile.TemporaryDirectory() as folder:
        yield from analyses(Path(folder))


def clustering():
    rng = np.random.default_rng(0)
    earlier = None
    for count in (500, 5_000, 50_000):
        points = rng.lognormal(3, 0.5, (count, 3))
        job, seconds = f"d∞* of {count:,} × 3", cluster_time(points)
        if count == 5_000:
            peer = best_time(lambda points=points: linkage(points, "centroid"))
            met = 2 * seconds <= peer
            yield Row(job, "Python", seconds, None, "SciPy centroid", peer, "2x", met)
        growth = f"{seconds / earlier:.0f}x the time of a tenth (n² is 100x)" if earlier else ""
        yield beside_fastcluster(job, points, seconds)._replace(remark=growth)
        earlier = seconds
    for name, points in (
        ("2,000 × 20", rng.lognormal(3, 0.5, (2_000, 20))),
        ("5,000 × 8", rng.lognormal(3, 0.5, (5_000, 8))),
        ("5,000 × 3, two digits (many ties)", rng.integers(10, 100, (5_000, 3)) * 1.0),
        ("5,000 × 1, a long chain", np.exp(np.arange(5_000.0) ** 2 / 250_000)[:, None]),
    ):
        yield beside_fastcluster(f"d∞* of {name}", points, cluster_time(points))


def cluster_time(points):
    labels, weights = tuple(map(str, range(len(points)))), np.ones(points.shape[1])
    return best_time(lambda: box_dendrogram(labels, points, weights), repeats(points))


def beside_fastcluster(job, points, seconds):
    peer = best_time(lambda: fastcluster.linkage_vector(points, "centroid"), repeats(points))
    met = 2 * seconds <= peer
    return Row(job, "Python", seconds, None, "fastcluster centroid", peer, "2x", met)


def repeats(points):
    return 7 if len(points) < 10_000 else 2


def experiment(levels):
    """Return a factorial design of 20 × `levels` configurations in 8 conditions."""
    rng = np.random.default_rng(levels)
    rows = product(range(5), range(2), range(2), range(levels), range(1, 9))
    table = pd.DataFrame(rows, columns=["a", "b", "c", "d", "speed"])
    for outcome in "xyz":
        planted = rng.uniform(1, 4, 5)[table.a] * 1.2**table.b * table.speed**0.8
        table[outcome] = (planted * rng.lognormal(0, 0.06, len(table))).round(5)
    return table


def analyses(folder):
    env = os.environ | {"DENDROGRAPH_HOME": str(folder / "home"), "DENDROGRAPH_URI": ""}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    command("db", "start", env=env)
    try:
        for levels in (1, 10, 100):
            table, path = experiment(levels), folder / f"design{levels}.csv"
            table.to_csv(path, index=False)
            job = f"Families of {20 * levels:,} × 8 conditions × 3 AR × 5 τ"
            yield Row(job, "Python", best_time(lambda t=table: dg.families(t, **OPTIONS), 2))
            yield Row(job, "command", *command("families", path, *flags, "--no-store", env=env))
            seconds, megabytes = command("families", path, *flags, "--name", levels, env=env)
            row = Row(f"{job}, stored", "command", seconds, megabytes)
            met = seconds < 60 and megabytes < 2000
            yield row._replace(target="60 s, 2 GB", met=met) if levels == 100 else row
        yield Row("Load that analysis", "command", *command("families", "--in", 100, env=env))
        with mock.patch.dict(os.environ, env), dg.connect() as graph:
            every = {
                "collections": ["100"],
                "taus": None,
                "aspect_ratios": None,
                "conditions": None,
            }
            query = statement("analysis/selected_families")
            seconds = best_time(lambda: graph.cypher(query, every), 2)
            yield Row("Families of its 120 stored reductions", "Cypher", seconds)
    finally:
        command("db", "stop", env=env)
