"""Dendrograms of perturbed data. Each replicate depends on the seed and its own number alone."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.chains import fill_untied
from dendrograph.engine.stability.tied import fill_tied
from dendrograph.engine.ties.linkage import Rule, make_rule
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.stability.columns import LANES, can_weigh, drawn_distances, stacked
from dendrograph.loaders.stability.seeds import Seeds
from dendrograph.loaders.tables.metrics import condensed, distances_among
from dendrograph.loaders.tables.scaling import scaled

Outcome = TypeVar("Outcome")

_MAY_BE_UNDEFINED = ("correlation", "cosine", "jensenshannon")
_NOT_NEGATIVE = ("braycurtis", "jensenshannon")
_ATTEMPTS = 200
_BATCH_DISTANCES = 250_000  # Enough to dwarf the cost of a call, and few enough for the cache.
_CLUSTER_BATCHES = 10  # A job for a cluster carries the data, so it should be longer.


@dataclass(frozen=True, eq=False)
class Data:
    """What a replicate is drawn from, and how it is clustered.

    Attributes
    ----------
    labels, rows
        The items to cluster, and their places among all `count` items of the input.
    values, points
        A table before and after scaling; None for a matrix.
    distances
        Those of the data as they are, where a scheme needs them.
    rounding
        The absolute rounding error of a distance.
    """

    labels: tuple[str, ...]
    rows: Ints
    count: int
    values: Floats | None
    points: Floats | None
    distances: Floats | None
    metric: str
    scale: str
    rounding: float
    linkage: str
    tolerance: float
    digits: int | None

    @property
    def columns(self) -> int:
        return 0 if self.points is None else self.points.shape[1]

    @cached_property
    def rule(self) -> Rule:
        return make_rule(self.linkage, self.tolerance, self.rounding, self.digits)

    @cached_property
    def may_be_undefined(self) -> bool:
        """Whether a resample can leave some distance undefined."""
        lacking = self.points is not None and bool(np.isnan(self.points).any())
        return lacking or self.metric in _MAY_BE_UNDEFINED


class Scheme(Protocol):
    """A way of perturbing data, once for each of the replicates in `seeds`.

    It returns a row of condensed distances for each: those of the whole input or, with the items
    that it has drawn, those among them.
    """

    def __call__(self, data: Data, seeds: Seeds, /) -> tuple[Ints | None, Floats]: ...


def bootstrapped(data: Data, seeds: Seeds, *, size: int) -> tuple[None, Floats]:
    assert data.points is not None
    return None, drawn_distances(data.points, data.metric, seeds.integers(data.columns, size))


def jackknifed(data: Data, seeds: Seeds, *, size: int) -> tuple[None, Floats]:
    assert data.points is not None
    return None, drawn_distances(data.points, data.metric, seeds.chosen(data.columns, size))


def noisy(data: Data, seeds: Seeds, *, size: float, relative: bool) -> tuple[None, Floats]:
    values = data.distances if data.values is None else data.values
    assert values is not None

    def distances(generator: np.random.Generator) -> Floats:
        noise = generator.standard_normal(values.shape)
        moved = values + size * noise * (values if relative else 1)
        if data.values is None:
            return np.abs(moved)
        points = scaled(moved, data.metric, data.scale)
        return condensed(np.abs(points) if data.metric in _NOT_NEGATIVE else points, data.metric)

    return None, stacked([distances(generator) for generator in seeds.generators()])


def unchanged(data: Data, seeds: Seeds) -> tuple[None, Floats]:
    assert data.distances is not None
    return None, np.tile(data.distances, (seeds.numbers.size, 1))


def subsampled(data: Data, seeds: Seeds, *, size: int) -> tuple[Ints, Floats]:
    assert data.distances is not None
    items = np.sort(seeds.chosen(data.rows.size, size))
    among = partial(distances_among, data.distances, data.count)
    return items, stacked([among(rows) for rows in data.rows[items]])


class Batch(NamedTuple):
    """Some replicates, the items drawn for each if not all, and how many draws were void.

    The labels of a subsample's dendrogram only count its items.
    """

    trees: Stack
    items: Ints | None
    redrawn: int


def replicates(data: Data, scheme: Scheme, seeds: Seeds) -> Batch:
    """Perturb the data and cluster them, breaking each tie at random."""
    items, distances, redrawn = _defined(data, scheme, seeds)
    trees = Stack.empty(data.labels[: None if items is None else items.shape[1]], len(distances))
    rest = np.arange(len(trees))
    if items is None:  # A subsample may be cut into groups, which takes the order of merges.
        rest = rest[~fill_untied(trees, distances, data.rule)]
    if rest.size:
        breaks = seeds.of(rest)._replace(attempt=_ATTEMPTS).integers(2**53, 1).ravel()
        fill_tied(trees, distances, data.rule, rest, breaks)
    return Batch(trees, items, redrawn)


def _defined(data: Data, scheme: Scheme, seeds: Seeds) -> tuple[Ints | None, Floats, int]:
    """Make again each draw that leaves a distance undefined, as a row that is constant may."""

    def drawn(seeds: Seeds) -> tuple[Ints | None, Floats]:
        items, distances = scheme(data, seeds)
        if items is None and data.rows.size < data.count:
            distances = stacked([distances_among(row, data.count, data.rows) for row in distances])
        return items, distances

    items, distances = drawn(seeds)
    if items is not None or not data.may_be_undefined:
        return items, distances, 0
    latest, void, redrawn = distances, np.arange(len(distances)), 0
    for attempt in range(1, _ATTEMPTS):
        void = void[np.isnan(latest.min(axis=1))]
        if not void.size:
            return None, distances, redrawn
        distances[void] = latest = drawn(seeds.of(void)._replace(attempt=attempt))[1]
        redrawn += void.size
    raise InputError(
        f"In nearly every resample, some {data.metric} distance is undefined: a row is constant or "
        "empty, or two rows share no column. Remove such rows, or use another metric."
    )


@dataclass(frozen=True, eq=False)
class Draws:
    """Draws replicates in parallel. `redrawn` counts, by scheme, the draws that were void."""

    data: Data
    seed: int
    scheduler: str | None = None
    redrawn: Counter[str] = field(default_factory=Counter)

    def trees(self, name: str, scheme: Scheme, count: int) -> Stack:
        """Return `count` replicates. The name of the scheme picks its stream of random numbers."""
        return Stack.joined(self.digested(name, scheme, count, attrgetter("trees")))

    def digested(
        self, name: str, scheme: Scheme, count: int, digest: Callable[[Batch], Outcome]
    ) -> list[Outcome]:
        """Draw `count` replicates in batches, and return what `digest` makes of each batch."""
        data, pairs = self.data, self.data.count**2 // 2
        batches = math.ceil(count * max(pairs, data.columns) / _BATCH_DISTANCES)
        size = math.ceil(count / (batches + batches % 2))  # An even number, for even cores.
        if data.points is not None and can_weigh(data.points, data.metric):
            size = math.ceil(size / LANES) * LANES
        seeds = Seeds(int(self.seed), name, np.arange(count))
        each = size * (_CLUSTER_BATCHES if self.scheduler and size > 1 else 1)
        jobs = seeds.split(each)
        work = partial(_digested, data, scheme, digest, size)
        done = run_jobs(work, jobs, f"Resampling: {name}", self.scheduler, job_bytes=24 * pairs)
        self.redrawn[name] += sum(redrawn for job in done for _, redrawn in job)
        return [outcome for job in done for outcome, _ in job]


def _digested(
    data: Data, scheme: Scheme, digest: Callable[[Batch], Outcome], size: int, seeds: Seeds
) -> list[tuple[Outcome, int]]:
    batches = (replicates(data, scheme, part) for part in seeds.split(size))
    return [(digest(batch), batch.redrawn) for batch in batches]
