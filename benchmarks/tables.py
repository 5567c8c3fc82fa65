"""Reading tables, their distances, and from a tie-free table to its dendrogram."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, best_time, command, process

PEER = "pdist + fastcluster"
DISTANCES = [
    (5_000, 10, "euclidean"),
    (5_000, 100, "euclidean"),
    (2_000, 2_000, "euclidean"),
    (5_000, 100, "cityblock"),
    (5_000, 100, "correlation"),
    (5_000, 100, "hamming"),
    (5_000, 166, "jaccard"),
]
DENDROGRAMS = [
    (2_000, 100, "euclidean"),
    (6_000, 10, "euclidean"),
    (6_000, 100, "correlation"),
    (20_000, 100, "euclidean"),
    (2_000, 2_048, "jaccard"),
]


def table(items, columns, metric):
    """Return twenty loose groups of items."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(20, columns))[rng.integers(20, size=items)]
    values += 2 * rng.normal(size=values.shape)
    return values > 2 if metric == "jaccard" else values.round(1 if metric == "hamming" else 6)


def write(values, path):
    import pandas as pd

    pd.DataFrame(values * 1).rename(index="item{}".format, columns="x{}".format).to_csv(path)


def ours(values, metric):
    import dendrograph as dg

    return dg.ties(values, metric=metric)


def theirs(values, metric):
    import fastcluster
    from scipy.spatial.distance import pdist

    return fastcluster.linkage(pdist(values, metric), "average", preserve_input=False)


def reading(path):
    import pandas as pd

    from dendrograph.loaders.tables.proximities import TableOptions, read_input

    for items, columns in ((150, 4), (2_000, 200), (20_000, 200)):
        write(table(items, columns, "euclidean"), path)
        seconds = best_time(partial(read_input, path, TableOptions()))
        peer = best_time(partial(pd.read_csv, path, index_col=0))
        job = f"Read and check a CSV of {items:,} × {columns:,}"
        yield Row(job, "Python", seconds, None, "pandas.read_csv", peer)


def distances():
    from scipy.spatial.distance import pdist

    from dendrograph.loaders.tables.metrics import condensed

    for items, columns, metric in DISTANCES:
        values = table(items, columns, metric)
        seconds = best_time(partial(condensed, values * 1.0, metric))
        peer = best_time(partial(pdist, values, metric), 1)
        job = f"{metric} distances of {items:,} × {columns:,}"
        yield Row(job, "Python", seconds, None, "pdist", peer)


def dendrograms(path):
    for case in DENDROGRAMS:
        items, columns, metric = case
        values, repeats = table(*case), 1 if items > 10_000 else 3
        seconds = best_time(partial(ours, values, metric), repeats)
        peer = best_time(partial(theirs, values, metric), repeats)
        memory, peer_memory = (
            process(sys.executable, "-m", __name__, side, *case)[1] for side in ("ours", "theirs")
        )
        factor = 5 if metric == "jaccard" else 2
        job = f"Table to dendrogram, {items:,} × {columns:,}, {metric}"
        remark = f"The peer peaks at {peer_memory:,.0f} MB."
        yield Row(
            job,
            "Python",
            seconds,
            memory,
            PEER,
            peer,
            f"{factor}x",
            peer >= factor * seconds,
            remark,
        )
        if metric == "euclidean" and columns == 100:
            write(values, path)
            yield Row(job, "command", *command("ties", path, "--no-store"))


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        yield from reading(path)
        yield from distances()
        yield from dendrograms(path)


if __name__ == "__main__":
    side, items, columns, metric = sys.argv[1:]
    {"ours": ours, "theirs": theirs}[side](table(int(items), int(columns), metric), metric)
