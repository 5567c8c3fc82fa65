"""From distances to the run that holds every tied dendrogram."""

import math
from dataclasses import replace

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.core.proximities import Proximities, Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.ties.core import find_core
from dendrograph.engine.ties.linkage import DINF, Rule, make_rule
from dendrograph.engine.ties.met import MAX_TIES, swept_ties
from dendrograph.engine.ties.stepwise.growth import Growth, begin, identical_items, merge_forced
from dendrograph.engine.ties.stepwise.matrix import Matrix
from dendrograph.engine.ties.tally import tally
from dendrograph.loaders.tables.metrics import distances_among
from dendrograph.loaders.ties.chaining import chained
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.stepping import Start, random_run, searched_run
from dendrograph.loaders.ties.sweeping import solve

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
        labels=tuple([proximities.labels[item] for item in items.tolist()]),
        source=distances_among(proximities.distances, len(proximities.labels), items),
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
    rule = rule_of(proximities, options)
    same_as: dict[str, str] = {}
    if options.unique:
        proximities, same_as = without_repeats(proximities, options)
        overwrite = True  # These distances are a copy.
    labels = proximities.labels
    matrix, growth, first = _begun(proximities, rule, overwrite)
    start = Start(labels, *merge_forced(matrix, growth, rule), rule)
    if options.weighting == "random":
        run = random_run(start, options)
    elif rule.reducible:
        run = _swept_run(start, options, effort)
    else:
        run = searched_run(start, options, effort)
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


def _begun(proximities: Proximities, rule: Rule, overwrite: bool) -> tuple[Matrix, Growth, Ints]:
    points = proximities.points
    if callable(proximities.source) and points is not None and rule.reducible:
        return chained(points, str(proximities.method["metric"]), rule)
    distances = proximities.distances if overwrite else proximities.distances.copy()
    return begin(distances, len(proximities.labels), rule, points)


def _swept_run(start: Start, options: TieOptions, effort: float) -> Run:
    core = find_core(start.matrix, start.growth, start.rule)
    forest, interval, budget, met = solve(start.labels, core, options, effort)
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
    run = Run("ties", "", {}, clusters, forest.count, interval, forest=forest)
    return replace(run, ties=swept_ties(forest, met), notes=tuple(notes))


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
