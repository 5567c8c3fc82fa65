"""From reductions to an analysis: every aggregate with its families and its relevance."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.families.adjacency import Adjacency
from dendrograph.engine.families.analysis import Aggregate, Analysis, aggregates_of
from dendrograph.engine.families.design import MOST_FACTORS, Design
from dendrograph.engine.families.reduction import Reduction, tally
from dendrograph.engine.families.relevance import Relevance, Trial, p_values, rank
from dendrograph.engine.families.thresholds import hint, proposed
from dendrograph.engine.progress import task
from dendrograph.loaders.families.options import FamilyOptions, with_commas
from dendrograph.loaders.jobs import run_jobs

MOST_REDUCTIONS = 5_000
MOST_CELLS = 50_000_000
"""Reductions times items."""
SCORING_KEYS = ("tau", "share", "order", "permutations", "uncertainty", "repeats")

Taus = Mapping[str | None, list[float]]
"""The thresholds of each aspect ratio; under None outside an experiment."""


def thresholds(options: FamilyOptions, trees: Mapping[str | None, Sequence[Dendrogram]]) -> Taus:
    """Return the thresholds that were given, or propose some from each aspect ratio's trees."""
    given = options.taus
    if not given:
        return {ratio: list(proposed(own)) for ratio, own in trees.items()}
    known = f"The aspect ratios are {', '.join(map(repr, trees))}"
    for name in given.keys() - {"", *trees}:
        cure = "This collection has none" if None in trees else known
        raise InputError(f"--tau names the aspect ratio {name!r}. {cure}.")
    for ratio in trees.keys() - given.keys() if "" not in given else ():
        raise InputError(f"--tau gives the aspect ratio {ratio!r} no τ. {known}; give each some.")
    return {ratio: given.get(ratio or "") or given[""] for ratio in trees}


def check_reductions(count: int, items: int) -> None:
    """Refuse more reductions of an experiment than can be held."""
    if count > (limit := min(MOST_REDUCTIONS, MOST_CELLS // items)):
        raise LimitError(
            f"The conditions, aspect ratios and thresholds make {count:,} reductions, and with "
            f"{items:,} configurations the limit is {limit:,}. Give fewer of them."
        )


def analyse(
    reductions: Sequence[Reduction], design: Design, options: FamilyOptions, scheduler: str | None
) -> Analysis:
    """Aggregate `reductions` in every way, and score each aggregate."""
    plain = aggregates_of(reductions)
    scored = []
    tables = _relevance(plain, design, options, scheduler) if design.levels else [()] * len(plain)
    with task("Finding families", len(plain)) as advance:
        for aggregate, relevance in zip(plain, tables, strict=True):
            strict = aggregate.adjacency.families()
            loose = aggregate.adjacency.families(options.share) if options.share < 1 else ()
            scored.append(replace(aggregate, families=strict, loose=loose, relevance=relevance))
            advance(1)
    return Analysis(tuple(reductions), tuple(scored), design, options.share)


def scored_order(design: Design, options: FamilyOptions) -> int:
    """Return the most parameters in a combination that is scored."""
    if options.order is None:
        return design.usual_order
    if options.order > 1 and design.factor_count(options.order) > 10 * MOST_FACTORS:
        raise LimitError(
            f"--order {options.order} makes {design.factor_count(options.order):,} combinations, "
            f"and the limit is {10 * MOST_FACTORS:,}. Try --order {design.usual_order}."
        )
    return min(options.order, max(1, len(design.levels)))


def scoring_method(analysis: Analysis, options: FamilyOptions, taus: Taus) -> dict[str, Setting]:
    """Return the settings that decide an analysis, for `Run.method`."""
    method: dict[str, Setting] = {"tau": _as_option(taus), "share": float(options.share)}
    if analysis.design.levels:
        method["order"] = scored_order(analysis.design, options)
        method["permutations"] = options.permutations
    return method | {"seed": options.seed}


def scoring_notes(analysis: Analysis, options: FamilyOptions, taus: Taus) -> list[str]:
    notes = []
    if not options.taus:
        notes.append(
            f"No τ was given, so these were proposed: --tau {_as_option(taus)}. Choose your own "
            "from the table of groups."
        )
    hinted: dict[str | None, list[str]] = {}
    for each in analysis.aggregates:
        if each.over == "condition":
            counts = [tally(one.clique) for one in each.reductions]
            groups, joined = np.average(counts, axis=0, weights=each.adjacency.weights)
            where = f" at aspect ratio {each.aspect_ratio}" * (len(taus) > 1)
            found = hint(groups, joined, each.reductions[0].clique.size)
            hinted.setdefault(found, []).append(f"τ = {each.tau:g}{where}")
    for found, fault in (
        ("too selective", "Hardly any two items share a clique at {}. Try a larger τ."),
        ("too inclusive", "Nearly all items share one clique at {}. Try a smaller τ."),
    ):
        notes += [fault.format(", ".join(hinted[found]))] if found in hinted else []
    design = analysis.design
    notes += [
        f"{fine!r} and {coarse!r} are nested: the first fixes the second, so their effects are not "
        "told apart."
        for fine, coarse in design.nested
    ]
    if (order := scored_order(design, options)) < len(design.levels):
        notes.append(f"Combinations of more than {order} parameters are not scored; see --order.")
    return notes


def _as_option(taus: Taus) -> str:
    written = {ratio: with_commas(values) for ratio, values in taus.items()}
    if len(distinct := set(written.values())) == 1:
        return distinct.pop()
    return ",".join(f"{ratio}:{values}" for ratio, values in written.items())


def _relevance(
    aggregates: Sequence[Aggregate], design: Design, options: FamilyOptions, scheduler: str | None
) -> Sequence[tuple[Relevance, ...]]:
    overall = aggregates[0]
    place = {reduction: i for i, reduction in enumerate(overall.reductions)}
    mix = np.zeros((len(aggregates), len(place)))
    for row, aggregate in zip(mix, aggregates, strict=True):
        for reduction in aggregate.reductions:
            row[place[reduction]] = reduction.weight
    mix /= mix.sum(axis=1, keepdims=True)
    cliques = Adjacency.of(overall.reductions).cliques
    tested = design.parameters if options.permutations else []
    trials = [
        Trial(
            cliques,
            mix,
            design.blocks([parameter]),
            design.strata(parameter),
            options.permutations,
            (options.seed, i),
        )
        for i, parameter in enumerate(tested)
    ]
    p = run_jobs(p_values, trials, "Permuting parameters", scheduler)
    order = scored_order(design, options)
    return rank(cliques, mix, design, order, dict(zip(tested, p, strict=True)))
