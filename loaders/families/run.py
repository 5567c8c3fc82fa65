"""The procedure of Fustinoni et al. (2022), from an experiment to a run and its analysis."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.families.analysis import Analysis
from dendrograph.engine.families.reduction import Reduction, cut
from dendrograph.engine.tolerance import TOLERANCE
from dendrograph.loaders.families.cliques import diameters
from dendrograph.loaders.families.clustering import box_dendrogram
from dendrograph.loaders.families.experiment import Experiment, Setup
from dendrograph.loaders.families.options import FamilyOptions, with_commas
from dendrograph.loaders.families.scoring import (
    analyse,
    check_reductions,
    scored_order,
    scoring_method,
    scoring_notes,
    thresholds,
)
from dendrograph.loaders.families.uncertainty import uncertainty_notes, with_survival
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.tables.headers import name_key

MOST_PAIRS = 8 * 10**9
"""Dendrograms times configurations squared. Their clusters take a bit for each."""


def families_run(
    experiment: Experiment, options: FamilyOptions, scheduler: str | None = None
) -> tuple[Run, Analysis]:
    """Cluster each condition at each aspect ratio, cut at each threshold, and aggregate."""
    ratios = _aspect_ratios(experiment, options)
    uncertainty = _uncertainty(experiment, options)
    scored_order(experiment.design, options)
    setups = [
        Setup(experiment.labels, condition, points, name, weights)
        for name, weights in ratios.items()
        for condition, points in zip(experiment.conditions, experiment.values, strict=True)
    ]
    trees = run_jobs(_cluster, setups, "Clustering", scheduler)
    count = len(experiment.conditions)
    taus = thresholds(options, {name: trees[i * count :][:count] for i, name in enumerate(ratios)})
    check_reductions(count * sum(map(len, taus.values())), len(experiment.labels))
    jobs = [(i, each, trees[i], taus[each.aspect_ratio]) for i, each in enumerate(setups)]
    reductions = [one for some in run_jobs(_reduce, jobs, "Cutting", scheduler) for one in some]
    analysis = analyse(reductions, experiment.design, options, scheduler)

    notes = [*experiment.notes, *scoring_notes(analysis, options, taus)]
    method: dict[str, Setting] = {"metric": "dinf", "linkage": "centroid", "tolerance": TOLERANCE}
    method |= {**experiment.method, "aspect_ratio": " ".join(ratios)}
    method |= scoring_method(analysis, options, taus)
    if uncertainty.any():
        repeats, seed = options.repeats, options.seed
        analysis = with_survival(analysis, setups, uncertainty, repeats, seed, scheduler)
        notes += uncertainty_notes(analysis, ratios, experiment.outcomes, uncertainty)
        method |= {"uncertainty": with_commas(uncertainty), "repeats": repeats}
    if any(np.isinf(tree.height[-1]) for tree in trees):
        notes.append(
            "Some groups are infinitely far apart, since each has an outcome at 0 that the other "
            "has not. No τ joins them."
        )
    names, details = zip(*map(_described, setups), strict=True)
    collection = collect(trees, names=names, details=details)
    name = f"{experiment.stem}-dinf-centroid"
    return listed_run("families", name, method, collection, notes), analysis


def _cluster(setup: Setup) -> Dendrogram:
    return box_dendrogram(setup.labels, setup.points, setup.weights)


def _reduce(job: tuple[int, Setup, Dendrogram, Sequence[float]]) -> list[Reduction]:
    place, (_, condition, points, ratio, weights), tree, taus = job
    return [
        Reduction(tau, clique, place, condition, ratio, diameter=diameters(points, weights, clique))
        for tau, clique in zip(taus, cut(tree, taus), strict=True)
    ]


def _described(setup: Setup) -> tuple[str, dict[str, str]]:
    details = {"aspect_ratio": setup.aspect_ratio}
    if setup.condition is None:
        return f"AR {setup.aspect_ratio}", details
    return f"{setup.condition}, AR {setup.aspect_ratio}", details | {"condition": setup.condition}


def _aspect_ratios(experiment: Experiment, options: FamilyOptions) -> dict[str, Floats]:
    """Return the weights of every combination of the ratios, by name: `1`, `x=5`, `x=5;y=2`."""
    given = options.aspect_ratios
    spelt = _spellings(experiment, given, "--aspect-ratio")
    choices = [given[spelt[name]] if name in spelt else [1.0] for name in experiment.outcomes]
    trees, items = prod(map(len, choices)) * len(experiment.conditions), len(experiment.labels)
    check_reductions(trees * min(map(len, options.taus.values()), default=1), items)
    if trees * items**2 > MOST_PAIRS:
        raise LimitError(
            f"With {items:,} configurations, the limit is {MOST_PAIRS // items**2:,} dendrograms, "
            f"and the conditions and aspect ratios make {trees:,}. Give fewer of them."
        )
    ratios = {}
    for weights in product(*choices):
        changed = zip(experiment.outcomes, weights, strict=True)
        name = ";".join(f"{outcome}={with_commas([w])}" for outcome, w in changed if w != 1)
        ratios[name or "1"] = np.array(weights)
    return ratios


def _uncertainty(experiment: Experiment, options: FamilyOptions) -> Floats:
    given: Mapping[str, float] = {"": 0.0} | options.uncertainties
    spelt = _spellings(experiment, filter(None, given), "--uncertainty")
    return np.array([given[spelt.get(outcome, "")] for outcome in experiment.outcomes])


def _spellings(experiment: Experiment, names: Iterable[str], option: str) -> dict[str, str]:
    """Return, for each outcome that an option names, how it writes that name."""
    outcomes, spelt = experiment.outcomes, {}
    for name in names:
        alike = [known for known in outcomes if name_key(known) == name_key(name)]
        if name not in outcomes and (len(alike) != 1 or alike[0] in spelt):
            raise InputError(
                f"{option} names {name!r}, which is not an outcome. The outcomes are "
                f"{', '.join(map(repr, outcomes))}."
            )
        spelt[name if name in outcomes else alike[0]] = name
    return spelt
