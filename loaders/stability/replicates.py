"""Dendrograms of perturbed data. Each replicate depends on the seed and its own number alone."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple, Protocol, TypeVar
from zlib import crc32

import numpy as np
from numpy.random import default_rng

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.chains import fill_untied
from dendrograph.engine.stability.streams import integers
from dendrograph.engine.stability.tied import fill_tied
from dendrograph.engine.ties.linkage import Rule, make_rule
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.stability.columns import LANES, can_weigh, drawn_distances, stacked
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
    """A way of perturbing data, once for each row of `keys`, which seeds it.

    It returns a row of condensed distances for each: those of the whole input or, with the items
    that it has drawn, those among them.
    """

    def __call__(self, data: Data, keys: Ints, /) -> tuple[Ints | None, Floats]: ...


def bootstrapped(data: Data, keys: Ints, *, size: int) -> tuple[None, Floats]:
    assert data.points is not None
    return None, drawn_distances(data.points, data.metric, integers(keys, data.columns, size))


def jackknifed(data: Data, keys: Ints, *, size: int) -> tuple[None, Floats]:
    assert data.points is not None
    return None, drawn_distances(data.points, data.metric, _chosen(keys, data.columns, size))


def noisy(data: Data, keys: Ints, *, size: float, relative: bool) -> tuple[None, Floats]:
    values = data.distances if data.values is None else data.values
    assert values is not None

    def distances(key: list[int]) -> Floats:
        noise = default_rng(key).standard_normal(values.shape)
        moved = values + size * noise * (values if relative else 1)
        if data.values is None:
            return np.abs(moved)
        points = scaled(moved, data.metric, data.scale)
        return condensed(np.abs(points) if data.metric in _NOT_NEGATIVE else points, data.metric)

    return None, stacked([distances(key) for key in keys.tolist()])


def unchanged(data: Data, keys: Ints) -> tuple[None, Floats]:
    assert data.distances is not None
    return None, np.tile(data.distances, (len(keys), 1))


def subsampled(data: Data, keys: Ints, *, size: int) -> tuple[Ints, Floats]:
    assert data.distances is not None
    items = np.sort(_chosen(keys, data.rows.size, size))
    among = partial(distances_among, data.distances, data.count)
    return items, stacked([among(rows) for rows in data.rows[items]])


def _chosen(keys: Ints, count: int, size: int) -> Ints:
    return np.array([default_rng(key).permutation(count)[:size] for key in keys.tolist()])


class Batch(NamedTuple):
    """Some replicates, the items drawn for each if not all, and how many draws were void.

    The labels of a subsample's dendrogram only count its items.
    """

    trees: Stack
    items: Ints | None
    redrawn: int


def replicates(data: Data, scheme: Scheme, keys: Ints) -> Batch:
    """Perturb the data and cluster them, breaking each tie at random."""
    items, distances, redrawn = _defined(data, scheme, keys)
    trees = Stack.empty(data.labels if items is None else data.labels[: items.shape[1]], len(keys))
    rest = np.arange(len(keys))
    if items is None:  # A subsample may be cut into groups, which takes the order of merges.
        rest = rest[~fill_untied(trees, distances, data.rule)]
    seeds = integers(_with_word(keys[rest], _ATTEMPTS), 2**32, 2) @ np.array([2**31, 1])
    fill_tied(trees, distances, data.rule, rest, seeds)
    return Batch(trees, items, redrawn)


def _defined(data: Data, scheme: Scheme, keys: Ints) -> tuple[Ints | None, Floats, int]:
    """Make again each draw that leaves a distance undefined, as a row that is constant may."""

    def drawn(keys: Ints) -> tuple[Ints | None, Floats]:
        items, distances = scheme(data, keys)
        if items is None and data.rows.size < data.count:
            distances = stacked([distances_among(row, data.count, data.rows) for row in distances])
        return items, distances

    (items, distances), void, redrawn = drawn(keys), np.arange(len(keys)), 0
    if items is not None or not data.may_be_undefined:
        return items, distances, 0
    latest = distances
    for attempt in range(1, _ATTEMPTS):
        void = void[np.isnan(latest.min(axis=1))]
        if not void.size:
            return None, distances, redrawn
        distances[void] = latest = drawn(_with_word(keys[void], attempt))[1]
        redrawn += void.size
    raise InputError(
        f"In nearly every resample, some {data.metric} distance is undefined: a row is constant or "
        "empty, or two rows share no column. Remove such rows, or use another metric."
    )


def _with_word(keys: Ints, word: int | Ints) -> Ints:
    return np.column_stack([keys, np.full(len(keys), word)])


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
        keys = _keys(int(self.seed), name, count)
        each = size * (_CLUSTER_BATCHES if self.scheduler and size > 1 else 1)
        jobs = [keys[first : first + each] for first in range(0, count, each)]
        work = partial(_digested, data, scheme, digest, size)
        done = run_jobs(work, jobs, f"Resampling: {name}", self.scheduler, job_bytes=24 * pairs)
        self.redrawn[name] += sum(redrawn for job in done for _, redrawn in job)
        return [outcome for job in done for outcome, _ in job]


def _keys(seed: int, name: str, count: int) -> Ints:
    """Return `[seed, crc32(name), i]` for each replicate, in the 32-bit words that numpy makes."""
    words = [seed >> shift & 2**32 - 1 for shift in range(0, seed.bit_length() or 1, 32)]
    return _with_word(np.tile([*words, crc32(name.encode())], (count, 1)), np.arange(count))


def _digested(
    data: Data, scheme: Scheme, digest: Callable[[Batch], Outcome], size: int, keys: Ints
) -> list[tuple[Outcome, int]]:
    batches = (replicates(data, scheme, keys[i : i + size]) for i in range(0, len(keys), size))
    return [(digest(batch), batch.redrawn) for batch in batches]
