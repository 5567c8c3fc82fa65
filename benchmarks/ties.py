"""Counting and listing tied dendrograms, beside Radatools.

Set RADATOOLS to the path of its Hierarchical_Clustering binary to time it too.
"""

import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import dendrograph as dg
from benchmarks.measure import Row, best_time, command, real_table, writing_time

IRIS = Path(__file__).parents[1] / "examples" / "iris.csv"
PEER_LIMIT = 60
PEER_TREES = 500


def rounded(items, seed=0):
    """Return measurements in five groups, taken to one decimal."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(5, 4))[rng.integers(5, size=items)] + rng.normal(size=(items, 4)) / 2
    return pd.DataFrame(values.round(1)).rename(index="i{}".format, columns="x{}".format)


def radatools(table, metric, linkage, folder, *mode, limit=PEER_LIMIT):
    """Return the peer's seconds, and whether it finished within the limit."""
    if "RADATOOLS" not in os.environ:
        return None, False
    matrix = folder / "distances.txt"
    np.savetxt(matrix, squareform(pdist(table.drop_duplicates(), metric)), "%.10f")
    arguments = [os.environ["RADATOOLS"], matrix, folder / "peer", "BD", "DIST", "9"]
    arguments += {"average": "AL", "complete": "CL"}[linkage], "UW"
    start = time.perf_counter()
    try:
        subprocess.run([*arguments, *mode], capture_output=True, check=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return limit, False
    return time.perf_counter() - start, True


def counting(name, table, metric, folder, linkage="average"):
    count = partial(dg.ties, table, metric=metric, linkage=linkage, unique=True)
    seconds = best_time(count, 50)
    limit = max(PEER_LIMIT, 1_500 * seconds)  # Long enough to decide the target.
    peer, finished = radatools(table, metric, linkage, folder, "Count", limit=limit)
    job = f"Count and all f_s: {name}, {linkage} ({count().count:,} dendrograms)"
    remark = "" if finished or not peer else "the peer was stopped, so the ratio is a floor"
    met = peer and peer / seconds >= 1000
    yield Row(job, "Python", seconds, None, "Radatools", peer, "1,000x", met, remark)
    table.to_csv(folder / "table.csv")
    options = "--metric", metric, "--linkage", linkage, "--unique", "--no-store"
    timing = command("ties", folder / "table.csv", *options, repeats=3)
    yield Row(job, "command", *timing, "Radatools", peer)


def writing(table, folder):
    result = dg.ties(table, metric="hamming", unique=True)
    seconds = writing_time(result.export, folder / "all.nwk")
    peer, finished = radatools(table, "hamming", "average", folder, "Unsorted", str(PEER_TREES))
    peer = peer * result.count / PEER_TREES if finished else None
    job = f"Write all {result.count:,} dendrograms of dili_maccs as Newick"
    remark = f"the peer's time for {PEER_TREES} trees, scaled"
    met = peer and peer / seconds >= 500
    yield Row(job, "Python", seconds, None, "Radatools", peer, "500x", met, remark)
    (folder / "all.nwk").unlink()
    options = "--metric", "hamming", "--unique", "--no-store", "--newick", folder / "all.nwk"
    seconds, memory = command("ties", real_table("dili_maccs"), *options)
    met = peer and peer / seconds >= 500
    yield Row(job, "command", seconds, memory, "Radatools", peer, "500x", met)


def real_inputs():
    for name, metric, limit in (("dili_maccs", "hamming", 0.1), ("dili_1666", "euclidean", 1)):
        path = real_table(name)
        seconds = best_time(partial(dg.ties, path, metric=metric, unique=True))
        memory = command("ties", path, "--metric", metric, "--unique", "--no-store")[1]
        met = seconds < limit and memory < 500
        job = f"Read, count and all f_s: {name}"
        yield Row(job, "Python", seconds, memory, target=f"{limit} s, 500 MB", met=met)
    seconds, memory = command("survey", real_table("dili_1666"), "--unique")
    job = "Survey of dili_1666, 400 runs"
    yield Row(job, "command", seconds, memory, target="60 s", met=seconds < 60)
    options = "--unique", "--height", 1.5
    job = "Representatives of dili_1666"
    yield Row(job, "command", *command("representatives", real_table("dili_1666"), *options))


def fingerprints(folder):
    bits = np.random.default_rng(0).random((10_000, 166)) < 0.3
    table = pd.DataFrame(bits * 1).rename(index="m{}".format, columns="b{}".format)
    table.to_csv(folder / "bits.csv")
    for weighting in ("distinct", "random"):
        options = "--metric", "jaccard", "--weighting", weighting, "--no-store"
        seconds, memory = command("ties", folder / "bits.csv", *options)
        job = f"10,000 random fingerprints of 166 bits, {weighting} weighting"
        met = seconds < 60 and memory < 4000
        yield Row(job, "command", seconds, memory, target="60 s, 4 GB", met=met)


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, table in (
            ("iris", pd.read_csv(IRIS, index_col=0)),
            ("300 points", rounded(300)),
        ):
            for linkage in ("average", "complete"):
                yield from counting(title, table, "euclidean", folder, linkage)
        if real_table("dili_maccs"):
            table = pd.read_csv(real_table("dili_maccs"), index_col=0)
            yield from counting("dili_maccs", table, "hamming", folder)
            yield from writing(table, folder)
            yield from real_inputs()
        yield from fingerprints(folder)
