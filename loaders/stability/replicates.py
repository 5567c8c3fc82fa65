"""Dendrograms of perturbed data."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.tied import fill_tied
from dendrograph.engine.stability.untied import fill_untied
from dendrograph.engine.ties.random_breaks import finish_at_random
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.stability.columns import LANES, can_weigh, stacked
from dendrograph.loaders.stability.schemes import Data, Drawn, Scheme
from dendrograph.loaders.stability.seeds import Seeds
from dendrograph.loaders.tables.metrics import distances_among
from dendrograph.loaders.ties.chaining import chained

Outcome = TypeVar("Outcome")

_ATTEMPTS = 200
_BATCH_DISTANCES = 250_000  # Enough to dwarf the cost of a call, and few enough for the cache.
_CLUSTER_BATCHES = 10  # A job for a cluster carries the data, so it should be longer.


class Batch(NamedTuple):
    """Some replicates, the items drawn for each if not all, and how many draws were void.

    The labels of a subsample's dendrogram only count its items.
    """

    trees: Stack
    items: Ints | None
    redrawn: int


def replicates(data: Data, scheme: Scheme, seeds: Seeds) -> Batch:
    """Perturb the data and cluster them, breaking each tie at random."""
    (values, items, are_points), redrawn = _defined(data, scheme, seeds)
    trees = Stack.empty(data.labels[: None if items is None else items.shape[1]], len(values))
    if are_points:
        for row, stream in enumerate(_breaks(seeds)):
            matrix, growth, _ = chained(values[row], data.metric, data.rule)
            finish_at_random(matrix, growth, data.rule, stream)
            trees[row] = growth.dendrogram(data.labels)
        return Batch(trees, None, 0)
    rest = np.arange(len(trees))
    if items is None:  # A subsample may be cut into groups, which takes the order of merges.
        rest = rest[~fill_untied(trees, values, data.rule)]
    if rest.size:
        fill_tied(trees, values, data.rule, rest, _breaks(seeds.of(rest)).ravel())
    return Batch(trees, items, redrawn)


def _breaks(seeds: Seeds) -> Ints:
    """Return, for each replicate, the stream that breaks its ties."""
    return seeds._replace(attempt=_ATTEMPTS).integers(2**53, 1)


def _defined(data: Data, scheme: Scheme, seeds: Seeds) -> tuple[Drawn, int]:
    """Make again each draw that leaves a distance undefined, as a row that is constant may."""

    def draw(seeds: Seeds) -> Drawn:
        drawn = scheme(data, seeds)
        if drawn.items is None and data.rows.size < data.count:
            rows = [distances_among(row, data.count, data.rows) for row in drawn.values]
            return Drawn(stacked(rows))
        return drawn

    drawn = draw(seeds)
    if drawn.items is not None or not data.may_be_undefined:
        return drawn, 0
    latest, void, redrawn = drawn.values, np.arange(len(drawn.values)), 0
    for attempt in range(1, _ATTEMPTS):
        void = void[np.isnan(latest.min(axis=1))]
        if not void.size:
            return drawn, redrawn
        drawn.values[void] = latest = draw(seeds.of(void)._replace(attempt=attempt)).values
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
