"""The experiment of Leal et al. (2016): ties in random subsets of the items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.proximities import Proximities
from dendrograph.engine.errors import InputError
from dendrograph.engine.trees.intervals import HIGH, LOW, VALUE
from dendrograph.engine.trees.scoring import score_subtrees
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.run import among, rule_of, tie_run, without_repeats

MAX_REPEATS = 10_000
_EFFORT = 0.1
_LISTED_SUBTREES = 20_000
_SCORED_SUBTREES = 2_000
_DRAWS = 400


class Trial(NamedTuple):
    """One subset.

    Attributes
    ----------
    tie_sizes
        How many of the clusters in its ties have each number of items.
    size, frequency, margin
        By subtree: its items; its four frequencies; and how far the 95% interval of each reaches,
        which is 0 if it is exact. Past 2,000 subtrees, these are a random 2,000.
    """

    share: float
    repeat: int
    items: int
    dendrograms: int
    interval: tuple[int, int] | None
    ties: int
    tie_sizes: Counter[int]
    size: Ints
    frequency: Floats
    margin: Floats


def run_survey(
    proximities: Proximities, options: TieOptions, shares: Sequence[float], repeats: int
) -> list[Trial]:
    """Find the tied dendrograms of `repeats` random subsets of each share of the items."""
    rule_of(proximities, options)
    if options.unique:
        proximities = without_repeats(proximities, options)[0]
    if not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"--repeats runs from 1 to {MAX_REPEATS:,}, not {repeats}.")
    items = len(proximities.labels)
    for share in shares:
        if not 0 < share <= 1:
            raise InputError(f"--shares lie above 0 and up to 1 (0.05 is 5%), unlike {share:g}.")
        if _subset_size(share, items) < 2:
            raise InputError(
                f"{share:.0%} of {items} items is fewer than two. Give larger --shares, such as "
                f"{min(1, 5 / items):.2g}."
            )
    measured = replace(proximities, source=proximities.distances)
    trial = partial(_trial, measured, replace(options, unique=False, scheduler=None))
    jobs = [(share, repeat) for share in dict.fromkeys(shares) for repeat in range(1, repeats + 1)]
    return run_jobs(trial, jobs, "Surveying subsets", options.scheduler)


def _subset_size(share: float, items: int) -> int:
    return int(share * items + 0.5)


def _trial(proximities: Proximities, options: TieOptions, job: tuple[float, int]) -> Trial:
    share, repeat = job
    items = _subset_size(share, len(proximities.labels))
    random = np.random.default_rng([options.seed, items, repeat])
    chosen = np.sort(random.choice(len(proximities.labels), items, replace=False))
    run = tie_run(among(proximities, chosen), options, overwrite=True, effort=_EFFORT)
    if run.forest:
        listed = run.forest.listed_within(_LISTED_SUBTREES)
        run = replace(
            run, listed=listed or run.forest.sample(_DRAWS, options.seed, _SCORED_SUBTREES)
        )
    collection = run.collection
    scored = random.permutation(collection.subtrees)[:_SCORED_SUBTREES]
    nodes = items + np.sort(scored)
    if collection.sample and run.forest:  # A subtree is too common in the sample that it came from.
        run = replace(
            run,
            listed=run.forest.sample(
                run.forest.telling(_DRAWS), options.seed + 1, _LISTED_SUBTREES
            ),
        )
    scores = score_subtrees(run, nodes, collection)
    value = scores[:, :, VALUE]
    margin = np.nan_to_num(np.maximum(scores[:, :, HIGH] - value, value - scores[:, :, LOW]))
    sizes = Counter(len(cluster) for tie in run.ties for cluster in tie.clusters)
    counts = run.dendrograms, run.dendrograms_interval, len(run.ties), sizes
    return Trial(share, repeat, items, *counts, collection.size[nodes], value, margin)
