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
    (2_000, 100, "euclidean", "average"),
    (6_000, 100, "correlation", "average"),
    (20_000, 100, "euclidean", "average"),
    (2_000, 2_048, "jaccard", "average"),
    (8_000, 1_024, "jaccard", "average"),
    (8_000, 1_024, "jaccard", "complete"),
    *((5_000, 50, "euclidean", linkage) for linkage in ("single", "complete", "ward", "centroid")),
    (2_000, 10, "euclidean", "average"),
    (3_000, 16, "cityblock", "complete"),
    (4_000, 24, "correlation", "average"),
    (6_000, 10, "euclidean", "average"),
    (6_000, 3, "euclidean", "single"),
    (20_000, 3, "euclidean", "average"),
    (4_000, 1, "euclidean", "average"),
]


def table(items, columns, metric):
    """Return twenty loose groups of items; or, with one column, a chain whose gaps widen."""
    rng = np.random.default_rng(0)
    if columns == 1:
        return rng.permutation(np.cumsum(1.001 ** np.arange(items)))[:, None]
    values = rng.normal(size=(20, columns))[rng.integers(20, size=items)]
    values += 2 * rng.normal(size=values.shape)
    return values > 2 if metric == "jaccard" else values.round(1 if metric == "hamming" else 6)


def write(values, path):
    import pandas as pd

    pd.DataFrame(values * 1).rename(index="item{}".format, columns="x{}".format).to_csv(path)


def ours(values, metric, linkage):
    import dendrograph as dg

    return dg.ties(values, metric=metric, linkage=linkage)


def theirs(values, metric, linkage):
    import fastcluster
    from scipy.spatial.distance import pdist

    return fastcluster.linkage(pdist(values, metric), linkage, preserve_input=False)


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


def peak(side, *case):
    return process(sys.executable, "-m", __name__, side, *case)[1]


def dendrograms(path):
    from dendrograph.engine.counts import brief_count

    for case in DENDROGRAMS:
        items, columns, metric, linkage = case
        values, repeats = table(items, columns, metric), 2 if items > 6_000 else 7
        seconds = best_time(partial(ours, values, metric, linkage), repeats)
        peer = best_time(partial(theirs, values, metric, linkage), 1 if columns > 999 else repeats)
        memory, peer_memory = peak("ours", *case), peak("theirs", *case)
        factor = 5 if metric == "jaccard" else 2
        job = f"Table to dendrogram, {items:,} × {columns:,}, {metric}, {linkage}"
        remark = f"the peer peaks at {peer_memory:,.0f} MB" + " (**less**)" * (peer_memory < memory)
        row = Row(job, "Python", seconds, memory, PEER, peer, remark=remark)
        if (found := ours(values, metric, linkage)).exact:
            yield row._replace(target=f"{factor}x", met=peer >= factor * seconds)
        else:
            tied = f"; the peer gives one of about {brief_count(found.count)} tied dendrograms"
            yield row._replace(remark=remark + tied)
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
    side, items, columns, metric, linkage = sys.argv[1:]
    values = table(int(items), int(columns), metric)
    {"ours": ours, "theirs": theirs}[side](values, metric, linkage)
