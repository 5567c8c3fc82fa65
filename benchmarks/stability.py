"""Bootstrap support beside a plain loop, and p-values beside R's pvclust if it is installed."""

import io
import shutil
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import dendrograph as dg
from benchmarks.measure import Row, best_time, command
from benchmarks.tables import table, write

LOOP = "a loop over pdist and fastcluster"
PVCLUST = """
arguments <- commandArgs(TRUE)
data <- t(read.csv(arguments[1], row.names = 1))
seconds <- system.time(fit <- pvclust::pvclust(
    data, method.dist = "euclidean", nboot = as.integer(arguments[2]), quiet = TRUE, iseed = 1
))[["elapsed"]]
members <- list()
for (i in seq_len(nrow(fit$hclust$merge))) members[[i]] <- unlist(lapply(
    fit$hclust$merge[i, ], function(k) if (k < 0) colnames(data)[-k] else members[[k]]
))
write.csv(cbind(fit$edges, seconds, members = sapply(members, paste, collapse = " ")))
"""


def loop(values, replicates, metric):
    """Count every cluster, held as an integer's bits, which is the quickest plain way."""
    rng, counts = np.random.default_rng(0), Counter()
    items, columns = values.shape
    leaves = [1 << item for item in range(items)]
    for _ in range(replicates):
        distances = pdist(values.take(rng.integers(columns, size=columns), axis=1), metric)
        merges = fastcluster.linkage(distances, "average", preserve_input=False)
        nodes = leaves.copy()
        for a, b in merges[:, :2].astype(int).tolist():
            nodes.append(nodes[a] | nodes[b])
        counts.update(nodes[items:])
    return counts


def scored(values, **options):
    return dg.stability(values, **options).support_rows()


def bootstraps(path):
    for items, columns, metric, replicates in (
        (30, 100, "euclidean", 1_000),
        (60, 1_000, "correlation", 1_000),
        (100, 10, "euclidean", 1_000),
        (300, 100, "euclidean", 1_000),
        (300, 166, "jaccard", 500),
        (2_000, 12, "euclidean", 50),
        (3_000, 100, "euclidean", 50),
    ):
        values = table(items, columns, metric)
        repeats = 1 if items > 300 else 3 if items > 100 else 9
        seconds = best_time(partial(scored, values, metric=metric, bootstrap=replicates), repeats)
        peer = best_time(partial(loop, values, replicates, metric), repeats)
        job = f"{replicates:,} bootstrap replicates of {items:,} × {columns}, {metric}, scored"
        yield Row(job, "Python", seconds, None, LOOP, peer, "3x", peer >= 3 * seconds)
        write(values, path)
        asked = ("--metric", metric, "--bootstrap", replicates, "--no-store")
        yield Row(job, "command", *command("stability", path, *asked))


def has_pvclust():
    check = ["Rscript", "-e", "library(pvclust)"]
    return shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode


def multiscale(path, items=100, replicates=1_000):
    write(table(items, 100, "euclidean"), path)
    work = partial(scored, path, multiscale=replicates)
    job = f"AU p-values of {items} × 100, from 10 × {replicates:,} replicates"
    if not has_pvclust():
        yield Row(job, "Python", best_time(work), remark="R's pvclust is not installed.")
        return
    script = path.with_suffix(".R")
    script.write_text(PVCLUST)
    ran = subprocess.run(
        ["Rscript", script, path, str(replicates)], capture_output=True, check=True
    )
    theirs = pd.read_csv(io.BytesIO(ran.stdout))
    by_members = {frozenset(row["members"]): row for row in work()}
    ours = pd.DataFrame([by_members[frozenset(names.split())] for names in theirs.members])
    gap = (ours.au - theirs.au).abs()
    error = np.hypot(theirs["se.au"], np.ptp(ours.au_interval.tolist(), axis=1) / 3.92)
    remark = (
        f"Over {len(gap)} clusters, AU differs by {gap.median():.3f} in the median and "
        f"{gap.max():.3f} at most; {(gap <= 1.96 * error).mean():.0%} are within sampling error."
    )
    yield Row(job, "Python", best_time(work), None, "pvclust", theirs.seconds[0], remark=remark)


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        yield from bootstraps(path)
        yield from multiscale(path)
    values = table(300, 100, "euclidean")
    work = partial(scored, values, subsample=1_000, groups=20)
    yield Row("1,000 subsamples of 300 × 100, scored and cut", "Python", best_time(work))
