"""Dendrograms of perturbed data. Each replicate depends on the seed and its own number alone."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Protocol, TypeVar
from zlib import crc32

import numpy as np
from numpy.random import Generator

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.chains import untied
from dendrograph.engine.ties.linkage import Rule, make_rule
from dendrograph.engine.ties.random_breaks import break_ties
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.tables.metrics import condensed, distances_among, over_columns
from dendrograph.loaders.tables.scaling import scaled

Outcome = TypeVar("Outcome")

_MAY_BE_UNDEFINED = ("correlation", "cosine", "jensenshannon")
_NOT_NEGATIVE = ("braycurtis", "jensenshannon")
_ATTEMPTS = 200
_JOB_TERMS = 100_000_000  # A job of small replicates sums about this many: some 10 ms.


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
    def of_columns(self) -> Callable[[Ints], Floats]:
        assert self.points is not None
        return over_columns(self.points, self.metric)

    @cached_property
    def rule(self) -> Rule:
        return make_rule(self.linkage, self.tolerance, self.rounding, self.digits)

    @cached_property
    def may_be_undefined(self) -> bool:
        """Whether a resample can leave some distance undefined."""
        lacking = self.points is not None and bool(np.isnan(self.points).any())
        return lacking or self.metric in _MAY_BE_UNDEFINED


class Scheme(Protocol):
    """A way of perturbing data.

    It returns the items that it draws, or None for all, and the distances of the whole input.
    """

    def __call__(self, data: Data, rng: Generator, /) -> tuple[Ints | None, Floats]: ...


def bootstrapped(data: Data, rng: Generator, *, size: int) -> tuple[None, Floats]:
    return None, data.of_columns(rng.integers(data.columns, size=size))


def jackknifed(data: Data, rng: Generator, *, size: int) -> tuple[None, Floats]:
    return None, data.of_columns(rng.permutation(data.columns)[:size])


def noisy(data: Data, rng: Generator, *, size: float, relative: bool) -> tuple[None, Floats]:
    values = data.distances if data.values is None else data.values
    assert values is not None
    moved = values + size * rng.standard_normal(values.shape) * (values if relative else 1)
    if data.values is None:
        return None, np.abs(moved)
    points = scaled(moved, data.metric, data.scale)
    return None, condensed(np.abs(points) if data.metric in _NOT_NEGATIVE else points, data.metric)


def unchanged(data: Data, rng: Generator) -> tuple[None, Floats]:
    assert data.distances is not None
    return None, data.distances.copy()


def subsampled(data: Data, rng: Generator, *, size: int) -> tuple[Ints, Floats]:
    assert data.distances is not None
    return np.sort(rng.permutation(data.rows.size)[:size]), data.distances


@dataclass(frozen=True)
class Replicate:
    """A dendrogram, the items drawn for it if not all, and how many draws before it were void."""

    tree: Dendrogram
    items: Ints | None
    redrawn: int


def replicate(data: Data, scheme: Scheme, key: tuple[int, ...]) -> Replicate:
    """Perturb the data and cluster them, breaking each tie at random.

    A draw that leaves some distance undefined, such as the correlation with a row that has
    become constant, is made again.
    """
    rng = np.random.default_rng(key)
    for redrawn in range(_ATTEMPTS):
        items, distances = scheme(data, rng)
        if items is not None or data.rows.size < data.count:
            rows = data.rows if items is None else data.rows[items]
            distances = distances_among(distances, data.count, rows)
        if not (data.may_be_undefined and np.isnan(distances.min())):
            return Replicate(_clustered(data, items, distances, rng), items, redrawn)
    raise InputError(
        f"In nearly every resample, some {data.metric} distance is undefined: a row is constant or "
        "empty, or two rows share no column. Remove such rows, or use another metric."
    )


def _clustered(data: Data, items: Ints | None, distances: Floats, rng: Generator) -> Dendrogram:
    labels = data.labels
    if items is not None:  # A subsample may be cut into groups, which takes the order of merges.
        labels = tuple(labels[item] for item in items.tolist())
    elif tree := untied(labels, distances, data.rule):
        return tree
    return break_ties(
        *(labels, distances, data.linkage, int(rng.integers(2**63))),
        noise=data.rounding,
        tolerance=data.tolerance,
        digits=data.digits,
        overwrite=True,
    )


@dataclass(frozen=True, eq=False)
class Draws:
    """Draws replicates in parallel. `redrawn` counts, by scheme, the draws that were void."""

    data: Data
    seed: int
    scheduler: str | None = None
    redrawn: Counter[str] = field(default_factory=Counter)

    def trees(self, name: str, scheme: Scheme, count: int) -> list[Dendrogram]:
        """Return `count` replicates. The name of the scheme picks its stream of random numbers."""
        return [each.tree for batch in self.digested(name, scheme, count, list) for each in batch]

    def digested(
        self, name: str, scheme: Scheme, count: int, digest: Callable[[list[Replicate]], Outcome]
    ) -> list[Outcome]:
        """Draw `count` replicates in batches, and return what `digest` makes of each batch."""
        pairs = self.data.count**2 // 2
        size = max(_JOB_TERMS // (pairs * (self.data.columns + 50)), 1)
        batches = [range(first, min(first + size, count)) for first in range(0, count, size)]
        work = partial(_batch, self.data, scheme, (self.seed, crc32(name.encode())), digest)
        done = run_jobs(work, batches, f"Resampling: {name}", self.scheduler, job_bytes=24 * pairs)
        self.redrawn[name] += sum(redrawn for _, redrawn in done)
        return [outcome for outcome, _ in done]


def _batch(
    data: Data,
    scheme: Scheme,
    key: tuple[int, ...],
    digest: Callable[[list[Replicate]], Outcome],
    numbers: range,
) -> tuple[Outcome, int]:
    batch = [replicate(data, scheme, (*key, number)) for number in numbers]
    return digest(batch), sum(each.redrawn for each in batch)
