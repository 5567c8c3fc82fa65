"""Reducing and aggregating any collection with heights, whatever made it."""

from dataclasses import replace

import numpy as np

from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.families.analysis import Analysis
from dendrograph.engine.families.design import Design
from dendrograph.engine.families.reduction import Reduction, cut
from dendrograph.engine.families.sources import sources, surveyed_trees, tree_at
from dendrograph.engine.progress import task
from dendrograph.loaders.families.options import FamilyOptions
from dendrograph.loaders.families.scoring import (
    MOST_CELLS,
    SCORING_KEYS,
    Taus,
    analyse,
    check_reductions,
    scoring_method,
    scoring_notes,
    thresholds,
)


def reduced_run(
    run: Run, earlier: Analysis | None, options: FamilyOptions, scheduler: str | None = None
) -> tuple[Run, Analysis]:
    """Cut every dendrogram of `run`, and aggregate by their weights.

    An `earlier` analysis of the run gives the parameters and, by default, the thresholds.
    """
    if options.aspect_ratios or options.uncertainties:
        raise InputError(
            f"--aspect-ratio and --uncertainty need the outcomes, and {run.name!r} holds only "
            "dendrograms. Give the table, or leave them out."
        )
    _check_heights(run)
    design = earlier.design if earlier else Design({})
    if earlier and not options.taus:
        kept: dict[str, set[float]] = {}
        for reduction in earlier.reductions:
            kept.setdefault(reduction.aspect_ratio or "", set()).add(reduction.tau)
        options = replace(options, tau=kept)
    surveyed = surveyed_trees(run.collection)
    for trees, _ in surveyed.values():
        _check_tree(run, trees[0])
    taus = thresholds(options, {ratio: trees for ratio, (trees, _) in surveyed.items()})
    if run.kind == "families":
        count = len(run.collection.instances) // len(taus) * sum(map(len, taus.values()))
        check_reductions(count, len(run.labels))
    analysis = analyse(_reductions(run, taus), design, options, scheduler)
    notes = [*(() if earlier else run.notes), *scoring_notes(analysis, options, taus)]
    if run.collection.sample:
        notes.append(
            f"These are {run.collection.total:,.0f} random draws from the dendrograms, so shares "
            "are estimates, and a dendrogram that was not drawn may split a family."
        )
    method = {key: value for key, value in run.method.items() if key not in SCORING_KEYS}
    # The run's own seed fixes which dendrograms are its sample.
    method = scoring_method(analysis, options, taus) | method
    if run.kind == "families":
        method["seed"] = options.seed
    return replace(run, method=method, notes=tuple(notes), listed=run.collection), analysis


def _check_heights(run: Run) -> None:
    collection = run.collection
    if not collection.rooted and not collection.outgroup:
        raise InputError(
            f"{run.name!r} is unrooted, so its nodes have no heights. Import it with --rooted or "
            "--outgroup."
        )
    fixed = run.kind in ("ties", "random_ties") or collection.total == 1
    if not collection.instances and not fixed:
        raise InputError(
            f"{run.name!r} keeps only each subtree's mean height, not the heights of each "
            "dendrogram, so it cannot be cut. Make it from fewer trees, with their instances."
        )


def _check_tree(run: Run, tree: Dendrogram) -> None:
    if np.isnan(tree.height[len(tree.labels) :]).any():
        raise InputError(
            f"{run.name!r} has a dendrogram without heights, so it cannot be cut. Import trees "
            "with a length on every branch."
        )


def _reductions(run: Run, taus: Taus) -> list[Reduction]:
    """Outside an experiment, dendrograms that give the same cliques share a reduction."""
    found: dict[tuple[float, bytes, int], tuple[int, str | None, str | None]] = {}
    weights: dict[tuple[float, bytes, int], float] = {}
    described = sources(run.collection)
    with task("Cutting", len(described)) as advance:
        for place, (condition, ratio, weight) in enumerate(described):
            tree = tree_at(run.collection, place)
            _check_tree(run, tree)
            for tau, clique in zip(taus[ratio], cut(tree, taus[ratio]), strict=True):
                key = (tau, clique.tobytes(), place if ratio else 0)
                found.setdefault(key, (place, condition, ratio))
                weights[key] = weights.get(key, 0.0) + weight
            if len(found) * len(tree.labels) > MOST_CELLS:
                raise LimitError(
                    f"{run.name!r} has more than the limit of {MOST_CELLS // len(tree.labels):,} "
                    "different reductions for its number of items. Give fewer values of --tau."
                )
            advance(1)
    return [
        Reduction(key[0], np.frombuffer(key[1], np.int32), *source, weights[key])
        for key, source in found.items()
    ]
