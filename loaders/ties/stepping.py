"""Runs that merge one pair at a time: by search, or with random tie-breaks."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run, Tie
from dendrograph.engine.errors import LimitError
from dendrograph.engine.ties.core import node_keys
from dendrograph.engine.ties.hashing import keys_of
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.met import MAX_TIED, logged_ties
from dendrograph.engine.ties.random_breaks import finish_at_random
from dendrograph.engine.ties.stepwise.growth import Growth
from dendrograph.engine.ties.stepwise.matrix import Matrix
from dendrograph.engine.ties.stepwise.search import search
from dendrograph.engine.ties.streams import new_stream
from dendrograph.engine.ties.workspace import OutOfRoomError
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.ties.options import TieOptions

MOST_RANDOM_RUNS, FEWEST_RANDOM_RUNS = 2_000, 20
MOST_FORESTS = 3_000_000
_RANDOM_CELLS = 3e9
_SEARCH_CELLS = 3e8


class Start(NamedTuple):
    """An agglomeration whose forced merges are made."""

    labels: tuple[str, ...]
    matrix: Matrix
    growth: Growth
    rule: Rule

    def compacted(self) -> "Start":
        """Return a copy that has only the live rows."""
        growth = deepcopy(self.growth)._replace(node=self.growth.node[self.matrix.rows])
        return self._replace(matrix=self.matrix.compacted(), growth=growth)


def searched_run(start: Start, options: TieOptions, effort: float) -> Run:
    """Return every dendrogram of a linkage under which the order of merges matters."""
    forests = options.budget or int(min(MOST_FORESTS, _SEARCH_CELLS / len(start.labels)) * effort)
    ties = _ties_met(start, options.seed)
    try:
        collection = search(*start, forests)
    except OutOfRoomError:
        raise LimitError(
            f"Under {options.linkage} linkage{' with --digits' * (options.linkage == 'ward')} the "
            f"order of tied merges matters, and here it passes through more than {forests:,} "
            "forests. Use --weighting random, or raise --budget."
        ) from None
    return replace(listed_run("ties", "", {}, collection), ties=ties)


def random_run(start: Start, options: TieOptions) -> Run:
    """Return the dendrograms of many runs that break their ties fairly."""
    rows = start.matrix.rows.size
    affordable = np.clip(_RANDOM_CELLS / rows**2, FEWEST_RANDOM_RUNS, MOST_RANDOM_RUNS)
    runs = options.budget or int(affordable)
    ties = _ties_met(start, options.seed)
    alike = runs if rows == 1 else 1  # Without a tie, one run stands for them all.
    trees = run_jobs(
        partial(_replicate, start.compacted(), options.seed),
        range(runs // alike),
        "Breaking ties at random",
        options.scheduler,
        job_bytes=4 * rows**2,
    )
    note = (
        f"These are the chances of each cluster when ties break at random, from {runs:,} runs. "
        "They are not the frequencies of Leal et al. (2016), which weigh distinct dendrograms "
        "equally, and the count is only of the dendrograms that these runs met."
    )
    drawn = collect(trees, sample=True)
    run = listed_run("random_ties", "", {}, replace(drawn, weights=drawn.weights * alike), [note])
    table, forced = run.clusters, node_keys(start.growth.dag())
    certain = table.certain | np.isin(keys_of(table.bits, forced[: len(start.labels)]), forced)
    low, high = np.where(certain, np.nan, [table.low, table.high])
    return replace(run, clusters=replace(table, low=low, high=high, certain=certain), ties=ties)


def _replicate(start: Start, seed: int, number: int) -> Dendrogram:
    """Finish a copy of a compacted agglomeration at random."""
    matrix, growth = deepcopy((start.matrix, start.growth))
    finish_at_random(matrix, growth, start.rule, new_stream(seed, number))
    return growth.dendrogram(start.labels)


def _ties_met(start: Start, seed: int) -> tuple[Tie, ...]:
    """Return the ties on the way to one random dendrogram."""
    labels, matrix, growth, rule = start.compacted()
    log = finish_at_random(matrix, growth, rule, new_stream(seed, 0), MAX_TIED)
    return logged_ties(growth.dendrogram(labels), log)
