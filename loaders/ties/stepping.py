"""Runs that merge one pair at a time: by search, or with random tie-breaks."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import LimitError
from dendrograph.engine.ties.core import find_core
from dendrograph.engine.ties.hashing import OutOfRoomError, new_stream
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.met import MAX_TIED, logged_ties
from dendrograph.engine.ties.random_breaks import finish_at_random
from dendrograph.engine.ties.stepwise.growth import Growth
from dendrograph.engine.ties.stepwise.matrix import Matrix
from dendrograph.engine.ties.stepwise.search import search
from dendrograph.engine.ties.tally import keys_of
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
        growth = self.growth._replace(node=self.growth.node[self.matrix.rows])
        return self._replace(matrix=self.matrix.compacted(), growth=growth)


def searched_run(start: Start, options: TieOptions, effort: float) -> Run:
    """Return every dendrogram of a linkage under which the order of merges matters."""
    forests = options.budget or int(min(MOST_FORESTS, _SEARCH_CELLS / len(start.labels)) * effort)
    one_way = _replicate(start.compacted(), options.seed, MAX_TIED, 0)
    try:
        collection = search(*start, forests)
    except OutOfRoomError:
        raise LimitError(
            f"Under {options.linkage} linkage{' with --digits' * (options.linkage == 'ward')} the "
            f"order of tied merges matters, and here it passes through more than {forests:,} "
            "forests. Use --weighting random, or raise --budget."
        ) from None
    return replace(listed_run("ties", "", {}, collection), ties=logged_ties(*one_way))


def random_run(start: Start, options: TieOptions) -> Run:
    """Return the dendrograms of many runs that break their ties fairly."""
    core = find_core(start.matrix, start.growth, start.rule) if start.rule.reducible else None
    labels, matrix, *_ = start = start.compacted()
    affordable = np.clip(_RANDOM_CELLS / matrix.rows.size**2, FEWEST_RANDOM_RUNS, MOST_RANDOM_RUNS)
    runs = options.budget or int(affordable)
    job = partial(_replicate, start, options.seed, 0)
    done = run_jobs(
        job,
        range(runs),
        "Breaking ties at random",
        options.scheduler,
        job_bytes=matrix.distance.nbytes,
    )
    note = (
        f"These are the chances of each cluster when ties break at random, from {runs:,} runs. "
        "They are not the frequencies of Leal et al. (2016), which weigh distinct dendrograms "
        "equally, and the count is only of the dendrograms that these runs met."
    )
    run = listed_run(
        "random_ties", "", {}, collect([tree for tree, _ in done], sample=True), [note]
    )
    table = run.clusters
    if core is not None:
        certain = table.certain | np.isin(keys_of(table.bits, core.key[: len(labels)]), core.key)
        low, high = np.where(certain, np.nan, [table.low, table.high])
        table = replace(table, low=low, high=high, certain=certain)
    ties = logged_ties(*_replicate(start, options.seed, MAX_TIED, 0))
    return replace(run, clusters=table, ties=ties)


def _replicate(start: Start, seed: int, logged: int, number: int) -> tuple[Dendrogram, Ints]:
    """Finish a copy of an agglomeration at random."""
    matrix, growth = deepcopy((start.matrix, start.growth))
    log = finish_at_random(matrix, growth, start.rule, new_stream(seed, number), logged)
    return growth.dendrogram(start.labels), log
