"""How often the 95% intervals of estimates hold the truth: `python -m benchmarks.calibration`.

The budget is forced low on inputs whose exact answer is known.
"""

import sys

import numpy as np

import dendrograph as dg
from benchmarks.measure import real_table

CASES = [
    ("zoo", "hamming", "average", (4, 16, 64)),
    ("soybean_small", "hamming", "complete", (2, 4, 16)),
    ("zoo", "hamming", "single", (4, 16, 64)),
    ("dili_maccs", "hamming", "average", (2, 4, 16)),
    ("grapevine_ssr", "hamming", "weighted", (4, 16, 64)),
]


def intervals(exact, estimate):
    """Return the bounds that an estimate gives for each cluster of the exact answer."""
    table = estimate.run.clusters
    rows = table.find_all(exact.bits)
    low, high = (np.where(table.certain, 1, bound)[rows] for bound in (table.low, table.high))
    return np.where(rows < 0, 0, low), np.where(rows < 0, table.floor, high)


def calibrate(table, options, budget, runs):
    truth = dg.ties(table, **options)
    doubtful = truth.run.clusters.take(~truth.run.clusters.certain)
    counts, ratios, held, widths = [], [], [], []
    for seed in range(runs):
        estimate = dg.ties(table, budget=budget, seed=seed, **options)
        low, high = estimate.count_interval
        counts.append(low <= truth.count <= high)
        ratios.append(high / low)
        low, high = intervals(doubtful, estimate)
        held.append((low <= doubtful.frequency) & (doubtful.frequency <= high))
        widths.append(np.median(high - low))
    held = np.mean(held, axis=0)
    return np.mean(counts), np.median(ratios), held.mean(), held.min(), np.median(widths)


def main(runs):
    import pandas as pd

    print(
        "| Input | Budget | Count held | High / low | f_s held | Worst cluster | Width of f_s |\n"
        "|---|--:|--:|--:|--:|--:|--:|"
    )
    for name, metric, linkage, budgets in CASES:
        table = pd.read_csv(real_table(name), index_col=0)
        for budget in budgets:
            figures = calibrate(table, {"metric": metric, "linkage": linkage}, budget, runs)
            cells = "{:.1%} | {:.2f} | {:.1%} | {:.1%} | {:.3f}".format(*figures)
            print(f"| {name}, {linkage} | {budget} | {cells} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
