"""The experiment of Leal et al. (2016) on any table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pandas import DataFrame

from dendrograph.api.ties import read_with_options
from dendrograph.loaders.ties.survey import run_survey
from dendrograph.loaders.ties.survey_tables import (
    frequency_table,
    run_table,
    summary_table,
    tie_size_table,
)


class Survey(NamedTuple):
    """What ties do to random subsets of the items.

    Attributes
    ----------
    summary
        By `share`: the `items` of a subset, and the `least`, `median` and `most` dendrograms.
    runs
        By `share` and `repeat`: `dendrograms`, `log10_dendrograms`, `exact`, the number of `ties`,
        and for an estimate `dendrograms_interval` (the paper's figure 5).
    tie_sizes
        By `share` and `size`: how many `clusters` of that size take part in ties (figure 7).
    frequencies
        How many `subtrees` of each `size` have each `frequency`, to two decimals, by `share`,
        `contrast` and `magnitude` (figure 8). Magnitude 0 is up to 10 dendrograms, 1 up to 100,
        2 up to 1,000 and 3 more. `margin` is the reach of the widest 95% interval; 0 if exact.

    Examples
    --------
    >>> dg.survey([0, 1, 2, 3], shares=[1], repeats=2).summary["most"].tolist()
    [3]
    """

    summary: DataFrame
    runs: DataFrame
    tie_sizes: DataFrame
    frequencies: DataFrame
    notes: tuple[str, ...]

    def _repr_html_(self) -> str:
        return str(self.summary.to_html(index=False))


def survey(
    table: Any,
    *,
    shares: Sequence[float] = (0.05, 0.1, 0.15, 0.2),
    repeats: int = 100,
    **options: Any,
) -> Survey:
    """Count the tied dendrograms of random subsets of the items, and score their clusters.

    Parameters
    ----------
    table, options
        As for `ties`. With `unique`, the subsets are drawn after identical items are dropped.
    shares, repeats
        The shares of the items to draw, and how many times each.

    Examples
    --------
    >>> import pandas as pd
    >>> line = pd.DataFrame({"x": [0, 1, 2, 3]}, index=["a", "b", "c", "d"])
    >>> dg.survey(line, shares=[1], repeats=2).runs["dendrograms"].tolist()
    [3, 3]
    """
    proximities, chosen = read_with_options(table, options)
    trials = run_survey(proximities, chosen, shares, repeats)
    tables = summary_table, run_table, tie_size_table, frequency_table
    summary, runs, tie_sizes, frequencies = (make(trials) for make in tables)
    return Survey(summary, runs, tie_sizes, frequencies, proximities.notes)
