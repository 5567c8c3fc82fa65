"""From a table to its replicates, and to what they say about its clusters."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.core.proximities import Proximities, Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.subsamples import Subsample
from dendrograph.engine.stability.support import Reference
from dendrograph.engine.ties.linkage import DINF, make_rule
from dendrograph.loaders.stability import scores
from dendrograph.loaders.stability.options import StabilityOptions, check_size, names
from dendrograph.loaders.stability.pools import Pool
from dendrograph.loaders.stability.replicates import Draws
from dendrograph.loaders.stability.schemes import (
    Data,
    Scheme,
    bootstrapped,
    jackknifed,
    noisy,
    unchanged,
)
from dendrograph.loaders.tables.matrices import Matrix
from dendrograph.loaders.tables.observations import Observations
from dendrograph.loaders.tables.options import BIT_METRICS, TableOptions
from dendrograph.loaders.tables.proximities import proximities_of, read_input
from dendrograph.loaders.tables.scaling import without_constants
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.run import tie_run

_FEW_COLUMNS = 10
_POOR_FIT = 0.001
_ENOUGH_TO_AGREE = 50


@dataclass(frozen=True, eq=False)
class Analysis:
    """What `stability` found.

    Attributes
    ----------
    pools
        The replicates of each scheme that makes a collection.
    scores
        Those of the other schemes, for each of `reference.clusters`. They are in the table of
        `reference.run` too.
    """

    reference: Reference
    pools: dict[str, Pool]
    scores: dict[str, Floats]
    subsamples: list[Subsample]
    notes: tuple[str, ...]


def analyse(
    source: Any, table: TableOptions, ties: TieOptions, options: StabilityOptions
) -> Analysis:
    """Cluster the data as they are, and again under each scheme that `options` asks for."""
    given = read_input(source, table)
    proximities = proximities_of(given, table)
    _check(given, proximities, table, ties, options)
    reference = Reference.of(tie_run(proximities, ties))
    data = _data(given, proximities, table, ties, reference.run.labels)
    draws = Draws(data, ties.seed, ties.scheduler)
    pools = _resampled(draws, reference.run, options)
    if options.metrics or options.linkages:
        pools["grid"] = _swept(draws, reference.run, given, table, ties, options)

    bits = reference.clusters[0]
    found: dict[str, Floats] = {}
    method: dict[str, Setting] = {}
    subsamples: list[Subsample] = []
    if options.multiscale:
        found |= scores.multiscale(draws, bits, options.multiscale)
        method["multiscale"] = options.multiscale
    if options.subsample:
        asked = (options.subsample, options.subsample_share, options.groups)
        measured = replace(draws, data=replace(data, distances=proximities.distances))
        subsample_scores, subsamples = scores.subsampling(measured, bits, *asked)
        found |= subsample_scores
        method |= {"subsample": options.subsample, "subsample_share": options.subsample_share}
        method |= {"groups": options.groups} if options.groups else {}
    if found:
        reference = reference.with_scores(found, method)
    return Analysis(
        reference, pools, found, subsamples, (*reference.run.notes, *_notes(draws, options, found))
    )


def _check(
    given: Observations | Matrix,
    proximities: Proximities,
    table: TableOptions,
    ties: TieOptions,
    options: StabilityOptions,
) -> None:
    """Refuse what cannot be done before any long work starts."""
    where, items = given.origin.shown, len(proximities.labels)
    columns = 0 if proximities.points is None else proximities.points.shape[1]
    for name, fewest in (("bootstrap", 2), ("jackknife", 2), ("multiscale", 3), ("metrics", 1)):
        if getattr(options, name) and columns < fewest:
            has = f"has {columns} column{'s' * (columns > 1)}" if columns else "is a matrix"
            raise InputError(
                f"{where} {has}, and --{name} needs a table of {fewest} or more columns. "
                "Use --noise, --subsample or --linkages."
            )
    if table.metric == "mahalanobis" and (options.bootstrap or options.multiscale):
        raise InputError(
            "A bootstrap repeats columns, which --metric mahalanobis cannot take. Use --jackknife."
        )
    if options.noise and table.metric in (*BIT_METRICS, "hamming"):
        raise InputError(
            f"--noise is for measurements, but {table.metric} compares categories. Use --bootstrap."
        )
    linkages = names(options.linkages, ties.linkage)
    for linkage in (ties.linkage, *linkages):
        if make_rule(linkage).linkage == DINF:
            raise InputError("For the stability of d∞* clustering, use families --uncertainty.")
    metrics = [replace(table, metric=name) for name in names(options.metrics, table.metric)]
    swept = bool(options.metrics or options.linkages) * len(metrics) * len(linkages)
    check_size("bootstrap", options.bootstrap, items)
    check_size("jackknife", options.jackknife, items)
    check_size("noise", options.replicates * bool(options.noise), items)
    check_size("grid", options.replicates * swept, items)


def _data(
    given: Observations | Matrix,
    proximities: Proximities,
    table: TableOptions,
    ties: TieOptions,
    labels: tuple[str, ...],
) -> Data:
    """Leave a table's distances out: the schemes that perturb it have no use for them."""
    values = distances = None
    if isinstance(given, Observations):
        values = without_constants(given, table.metric, table.scale).values
    else:
        distances = proximities.distances
    kept = set(labels)
    rows = np.flatnonzero([label in kept for label in proximities.labels])
    return Data(
        *(labels, rows, len(proximities.labels), values, proximities.points, distances),
        *(table.metric, table.scale, proximities.noise, ties.linkage, ties.tolerance, ties.digits),
    )


def _resampled(draws: Draws, reference: Run, options: StabilityOptions) -> dict[str, Pool]:
    columns = draws.data.columns
    kept = min(max(round(options.jackknife_share * columns), 1), columns - 1)
    size, relative = options.noise_size()
    noise = f"{100 * size:g}%" if relative else f"{size:g}"
    schemes: dict[str, tuple[int, Scheme, dict[str, Setting]]] = {
        "bootstrap": (options.bootstrap, partial(bootstrapped, size=columns), {}),
        "jackknife": (
            options.jackknife,
            partial(jackknifed, size=kept),
            {"kept_columns": kept},
        ),
        "noise": (
            options.replicates if size else 0,
            partial(noisy, size=size, relative=relative),
            {"noise": noise},
        ),
    }
    return {
        name: Pool(reference, name, draws.trees(name, scheme, count), method | {"seed": draws.seed})
        for name, (count, scheme, method) in schemes.items()
        if count
    }


def _swept(
    draws: Draws,
    reference: Run,
    given: Observations | Matrix,
    table: TableOptions,
    ties: TieOptions,
    options: StabilityOptions,
) -> Pool:
    """Give each method the same weight, shared among random breakings of its ties."""
    chosen = {replace(table, metric=name) for name in names(options.metrics, table.metric)}
    linkages = sorted(set(names(options.linkages, ties.linkage)))
    stacks, details, metrics = [], [], []
    settled = options.replicates >= _ENOUGH_TO_AGREE
    for each in sorted(chosen, key=lambda each: each.metric):
        proximities = proximities_of(given, each)
        metrics.append(str(proximities.method["metric"]))
        data = _data(given, proximities, each, ties, reference.labels)
        data = replace(data, distances=proximities.distances)
        for linkage in linkages:
            of_method = replace(draws, data=replace(data, linkage=linkage))
            drawn = of_method.trees(f"{metrics[-1]} {linkage}", unchanged, options.replicates)
            settled = settled and collect(drawn).roots.size == 1
            stacks.append(drawn)
            details.append({"metric": metrics[-1], "linkage": linkage})
    method: dict[str, Setting] = {
        "metrics": ",".join(metrics),
        "linkages": ",".join(linkages),
        "seed": draws.seed,
    }
    if settled:  # With no ties, one dendrogram stands for a method.
        trees = Stack.of([stack[0] for stack in stacks])
        return Pool(reference, "grid", trees, method, details, sample=False)
    details = [each for each in details for _ in range(options.replicates)]
    return Pool(reference, "grid", Stack.joined(stacks), method, details)


def _notes(draws: Draws, options: StabilityOptions, found: dict[str, Floats]) -> list[str]:
    data = draws.data
    notes = []
    if redrawn := draws.redrawn.total():
        notes.append(
            f"{redrawn:,} resamples left some {data.metric} distance undefined and were drawn "
            "again, so the frequencies are among the others."
        )
    if (
        options.bootstrap or options.jackknife or options.multiscale
    ) and data.columns < _FEW_COLUMNS:
        notes.append(
            f"With {data.columns} columns, resampling them says which columns carry a cluster "
            "rather than how sure it is. --noise and --subsample do not depend on their number."
        )
    if options.multiscale and (poor := (found["au_fit"] < _POOR_FIT).sum()):
        notes.append(
            f"For {poor:,} clusters the model behind au fits badly (au_fit is below {_POOR_FIT}), "
            "so distrust their au."
        )
    return notes
