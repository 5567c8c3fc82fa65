"""The trials of a survey as the tables behind figures 5, 7 and 8 of Leal et al. (2016)."""

import math
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
from pandas import DataFrame, Series, concat

from dendrograph.engine.trees.intervals import CONTRASTS
from dendrograph.loaders.ties.survey import Trial


def summary_table(trials: list[Trial]) -> DataFrame:
    rows = []
    for share, group in groupby(trials, lambda trial: trial.share):
        own = sorted(group, key=lambda trial: trial.dendrograms)
        sizes = sum((trial.tie_sizes for trial in own), Counter[int]())
        means = np.mean([trial.frequency.mean(axis=0) for trial in own], axis=0)
        rows.append(
            {
                "share": share,
                "items": own[0].items,
                "runs": len(own),
                "with_ties": sum(trial.dendrograms > 1 for trial in own),
                "estimated": sum(trial.interval is not None for trial in own),
                "least": own[0].dendrograms,
                "median": own[(len(own) - 1) // 2].dendrograms,
                "most": own[-1].dendrograms,
                "tied_singles": sizes[1] / sizes.total() if sizes else math.nan,
                **dict(zip(CONTRASTS, means.tolist(), strict=True)),
                "margin": float(
                    np.mean([trial.margin.mean(axis=0) for trial in own], axis=0).max()
                ),
            }
        )
    return _exact_counts(rows, "least", "median", "most")


def run_table(trials: list[Trial]) -> DataFrame:
    rows = [
        {
            "share": trial.share,
            "repeat": trial.repeat,
            "items": trial.items,
            "dendrograms": trial.dendrograms,
            "log10_dendrograms": math.log10(trial.dendrograms),
            "exact": trial.interval is None,
            "dendrograms_interval": trial.interval,
            "ties": trial.ties,
        }
        for trial in trials
    ]
    return _exact_counts(rows, "dendrograms")


def tie_size_table(trials: list[Trial]) -> DataFrame:
    rows = [(t.share, size, count) for t in trials for size, count in t.tie_sizes.items()]
    table = DataFrame(rows, columns=["share", "size", "clusters"])
    return table.groupby(["share", "size"], as_index=False).sum()


def frequency_table(trials: list[Trial]) -> DataFrame:
    points = concat(
        DataFrame(
            {
                "share": trial.share,
                "magnitude": sum(trial.dendrograms > top for top in (10, 100, 1000)),
                "contrast": np.tile(np.arange(len(CONTRASTS)), trial.size.size),
                "size": trial.size.repeat(len(CONTRASTS)),
                "frequency": trial.frequency.ravel().round(2),
                "margin": trial.margin.ravel(),
            }
        )
        for trial in trials
    )
    table = points.groupby(list(points.columns[:-1]), as_index=False).agg(
        subtrees=("margin", "size"), margin=("margin", "max")
    )
    return table.assign(contrast=np.array(CONTRASTS)[table["contrast"]])


def _exact_counts(rows: list[dict[str, Any]], *columns: str) -> DataFrame:
    """Keep counts as Python integers, which pandas would turn into floats past 2^63."""
    counts = {name: Series([row[name] for row in rows], dtype=object) for name in columns}
    return DataFrame([row | dict.fromkeys(columns) for row in rows]).assign(**counts)
