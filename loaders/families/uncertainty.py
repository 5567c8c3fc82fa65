"""Whether families survive the uncertainty of the measurements."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.families.adjacency import Adjacency, Family
from dendrograph.engine.families.analysis import Analysis
from dendrograph.engine.families.reduction import Reduction, cut
from dendrograph.engine.query import Estimate
from dendrograph.engine.trees.intervals import share_interval
from dendrograph.loaders.families.clustering import box_dendrogram
from dendrograph.loaders.families.experiment import Setup
from dendrograph.loaders.families.options import with_commas
from dendrograph.loaders.jobs import run_jobs

REPEATS_A_JOB = 5
SPREAD = 1.96 * 2**0.5
"""Two measurements of one value differ by less than this many uncertainties 95% of the time."""


class _Repeats(NamedTuple):
    setups: list[Setup]
    analysis: Analysis
    uncertainty: Floats
    seed: int
    numbers: range


def with_survival(
    analysis: Analysis,
    setups: list[Setup],
    uncertainty: Floats,
    repeats: int,
    seed: int,
    scheduler: str | None,
) -> Analysis:
    """Repeat the analysis on perturbed outcomes, and give each family its `survival`.

    `setups` made the dendrograms, and `uncertainty` has each outcome's relative standard
    uncertainty.
    """
    jobs = [
        _Repeats(setups, analysis, uncertainty, seed, range(repeats)[first : first + REPEATS_A_JOB])
        for first in range(0, repeats, REPEATS_A_JOB)
    ]
    shares = np.sum(run_jobs(_survivors, jobs, "Perturbing outcomes", scheduler), axis=0) / repeats
    estimates = iter(np.column_stack([shares, *share_interval(shares, repeats)]).tolist())

    def marked(families: tuple[Family, ...]) -> tuple[Family, ...]:
        return tuple(family._replace(survival=Estimate(*next(estimates))) for family in families)

    aggregates = [
        replace(aggregate, families=marked(aggregate.families), loose=marked(aggregate.loose))
        for aggregate in analysis.aggregates
    ]
    return replace(analysis, aggregates=tuple(aggregates))


def uncertainty_notes(
    analysis: Analysis, ratios: Mapping[str, Floats], outcomes: tuple[str, ...], uncertainty: Floats
) -> list[str]:
    """Name the thresholds at which measurement error alone keeps equal configurations apart."""
    notes = []
    for name, weights in ratios.items():
        noise = SPREAD * uncertainty / weights
        taus = {each.tau for each in analysis.reductions if each.aspect_ratio == name}
        if inside := sorted(tau for tau in taus if tau < noise.max()):
            notes.append(
                f"τ = {with_commas(inside)} at aspect ratio {name} is inside the "
                f"uncertainty: two measurements of one {outcomes[noise.argmax()]!r} can be "
                f"{noise.max():.2g} apart (95%). Take a larger τ."
            )
    return notes


def _survivors(job: _Repeats) -> Floats:
    counts: Floats = np.sum([_survived(job, number) for number in job.numbers], 0, np.float64)
    return counts


def _survived(job: _Repeats, number: int) -> Bools:
    """Tell, for every family of every aggregate, whether it stays together in one repeat."""
    cliques: dict[Reduction, Ints] = {}
    for place, setup in enumerate(job.setups):
        # Every aspect ratio sees the same measurements of a condition.
        rng = np.random.default_rng([job.seed, number, *(setup.condition or "").encode()])
        points = setup.points * (1 + job.uncertainty * rng.standard_normal(setup.points.shape))
        own = [reduction for reduction in job.analysis.reductions if reduction.tree == place]
        tree = box_dendrogram(setup.labels, points, setup.weights)
        rows = cut(tree, [reduction.tau for reduction in own])
        cliques.update(zip(own, rows, strict=True))
    survived = []
    for aggregate in job.analysis.aggregates:
        rows = np.array([cliques[reduction] for reduction in aggregate.reductions])
        adjacency = Adjacency(rows, np.ones(len(rows)))
        for families, share in ((aggregate.families, 1.0), (aggregate.loose, job.analysis.share)):
            group = adjacency.groups(share).tolist() if families else []
            survived += [len({group[item] for item in family.items}) == 1 for family in families]
    return np.array(survived, np.bool_)
