"""From distances to the run that holds every tied dendrogram."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Proximities, Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.ties.core import find_core
from dendrograph.engine.ties.hashing import OutOfRoomError, new_stream
from dendrograph.engine.ties.linkage import DINF, Rule, make_rule
from dendrograph.engine.ties.met import MAX_TIED, MAX_TIES, logged_ties, swept_ties
from dendrograph.engine.ties.random_breaks import finish_at_random
from dendrograph.engine.ties.stepwise.growth import Growth, begin, identical_items
from dendrograph.engine.ties.stepwise.matrix import Matrix
from dendrograph.engine.ties.stepwise.search import search
from dendrograph.engine.ties.tally import keys_of, tally
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.tables.metrics import distances_among
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.sweeping import solve

__all__ = ["TieOptions", "among", "rule_of", "tie_run", "without_repeats"]

MOST_RANDOM_RUNS, FEWEST_RANDOM_RUNS = 2_000, 20
MOST_FORESTS = 3_000_000
_RANDOM_CELLS = 3e9
_SEARCH_CELLS = 3e8
_DISAGREEING = 3  # The ratio of the count's bounds past which the summary warns.
_NAMED_CLASSES = 8


def rule_of(proximities: Proximities, options: TieOptions) -> Rule:
    """Check that the options suit the input, and return their rule."""
    rule = make_rule(options.linkage, options.tolerance, proximities.noise, options.digits)
    if rule.linkage == DINF and (proximities.points is None or np.isnan(proximities.points).any()):
        raise InputError("--linkage dinf needs a table of numbers with no missing value.")
    return rule


def among(proximities: Proximities, items: Ints) -> Proximities:
    """Keep some of the items, given in ascending order."""
    return replace(
        proximities,
        labels=tuple(proximities.labels[item] for item in items.tolist()),
        distances=distances_among(proximities.distances, len(proximities.labels), items),
        points=None if proximities.points is None else proximities.points[items],
    )


def without_repeats(
    proximities: Proximities, options: TieOptions
) -> tuple[Proximities, dict[str, str]]:
    """Keep the first of each class of identical items, and say which one each other is."""
    labels = proximities.labels
    first = identical_items(proximities.distances, len(labels), rule_of(proximities, options))
    kept = np.flatnonzero(first == np.arange(first.size))
    if kept.size == 1:
        raise InputError("All the items are identical, so --unique leaves nothing to cluster.")
    return among(proximities, kept), _same_as(labels, first)


def tie_run(
    proximities: Proximities, options: TieOptions, *, overwrite: bool = False, effort: float = 1.0
) -> Run:
    """Find the tied dendrograms. With `overwrite`, the distances are used up to save memory.

    `effort` scales the work that is spent when the options give no budget.
    """
    rule, same_as = rule_of(proximities, options), dict[str, str]()
    if options.unique:
        (proximities, same_as), overwrite = without_repeats(proximities, options), True
    labels = proximities.labels
    distances = proximities.distances if overwrite else proximities.distances.copy()
    matrix, growth, first = begin(distances, len(labels), rule, proximities.points)
    if options.weighting == "random":
        run = _random_run(labels, matrix, growth, rule, options)
    elif rule.reducible:
        run = _swept_run(labels, matrix, growth, rule, options, effort)
    else:
        run = _searched_run(labels, matrix, growth, rule, options, effort)
    same_as |= _same_as(labels, first)
    method = {**proximities.method, **_method(options)}
    if rule.linkage == DINF:
        method["metric"] = "dinf"
    return replace(
        run,
        name=f"{proximities.stem}-{method.get('metric', 'distances')}-{options.linkage}"
        + "-random" * (options.weighting == "random"),
        method=method,
        same_as=same_as,
        notes=(*proximities.notes, *_identical_note(same_as, options.unique), *run.notes),
    )


def _swept_run(
    labels: tuple[str, ...],
    matrix: Matrix,
    growth: Growth,
    rule: Rule,
    options: TieOptions,
    effort: float,
) -> Run:
    core = find_core(matrix, growth, rule)
    forest, interval, budget, met = solve(labels, core, options, effort)
    forest, clusters = tally(forest, core)
    notes = []
    if interval:
        notes.append(
            f"Too many alternatives to count exactly: these are estimates from {forest.roots.size} "
            f"repeats at --budget {budget}, with 95% intervals."
        )
        if interval[1] > _DISAGREEING * interval[0]:
            notes.append(
                f"The repeats disagree: their counts span a factor of "
                f"{_power(np.ptp(forest.log_counts))}, so trust the intervals and not the single "
                "figures. A larger --budget narrows them; --weighting random answers an easier "
                "question."
            )
    if met.used[0] == MAX_TIES:
        notes.append(f"Only the lowest {MAX_TIES:,} ties are recorded.")
    ties = swept_ties(forest, met)
    return Run(
        "ties", "", {}, clusters, forest.count, interval, None, forest, {}, ties, tuple(notes)
    )


def _searched_run(
    labels: tuple[str, ...],
    matrix: Matrix,
    growth: Growth,
    rule: Rule,
    options: TieOptions,
    effort: float,
) -> Run:
    forests = options.budget or int(min(MOST_FORESTS, _SEARCH_CELLS / len(labels)) * effort)
    one_way = _replicate(labels, matrix, growth, rule, options.seed, MAX_TIED, 0)
    try:
        collection = search(labels, matrix, growth, rule, forests)
    except OutOfRoomError:
        raise LimitError(
            f"Under {options.linkage} linkage{' with --digits' * (options.linkage == 'ward')} the "
            f"order of tied merges matters, and here it passes through more than {forests:,} "
            "forests. Use --weighting random, or raise --budget."
        ) from None
    return replace(listed_run("ties", "", {}, collection), ties=logged_ties(*one_way))


def _random_run(
    labels: tuple[str, ...], matrix: Matrix, growth: Growth, rule: Rule, options: TieOptions
) -> Run:
    core = find_core(matrix, growth, rule) if rule.reducible else None
    matrix, growth = matrix.compacted(), growth._replace(node=growth.node[matrix.rows])
    affordable = np.clip(_RANDOM_CELLS / matrix.rows.size**2, FEWEST_RANDOM_RUNS, MOST_RANDOM_RUNS)
    runs = options.budget or int(affordable)
    job: Callable[[int], tuple[Dendrogram, Ints]]
    job = partial(_replicate, labels, matrix, growth, rule, options.seed, 0)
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
    ties = logged_ties(*_replicate(labels, matrix, growth, rule, options.seed, MAX_TIED, 0))
    return replace(run, clusters=table, ties=ties)


def _replicate(
    labels: tuple[str, ...],
    matrix: Matrix,
    growth: Growth,
    rule: Rule,
    seed: int,
    logged: int,
    number: int,
) -> tuple[Dendrogram, Ints]:
    """Finish a copy of an agglomeration at random."""
    matrix, growth = deepcopy((matrix, growth))
    log = finish_at_random(matrix, growth, rule, new_stream(seed, number), logged)
    return growth.dendrogram(labels), log


def _method(options: TieOptions) -> dict[str, Setting]:
    names = ("linkage", "unique", "digits", "tolerance", "budget", "weighting", "seed")
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _same_as(labels: tuple[str, ...], first: Ints) -> dict[str, str]:
    return {labels[i]: labels[first[i]] for i in np.flatnonzero(first != np.arange(first.size))}


def _identical_note(same_as: dict[str, str], unique: bool) -> list[str]:
    classes: dict[str, list[str]] = {}
    for label, first in same_as.items():
        classes.setdefault(first, [first]).append(label)
    named = [
        " = ".join(members[:4]) + (f" and {len(members) - 4} more" if len(members) > 4 else "")
        for _, members in sorted(classes.items())[:_NAMED_CLASSES]
    ]
    if len(classes) > _NAMED_CLASSES:
        named.append(f"and {len(classes) - _NAMED_CLASSES} more classes")
    fate = "the first of each class is kept" if unique else "each class is one certain cluster"
    return [f"Identical items ({fate}): {'; '.join(named)}."] if classes else []


def _power(logarithm: float) -> str:
    return f"{math.exp(logarithm):.3g}" if logarithm < 6 else f"1e{logarithm / math.log(10):.0f}"
