"""The ways of perturbing data. Each draw depends on the seed and its own number alone."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.ties.linkage import Rule, make_rule
from dendrograph.loaders.stability.columns import drawn_distances, stacked
from dendrograph.loaders.stability.seeds import Seeds
from dendrograph.loaders.tables.metrics import condensed, distances_among, is_narrow
from dendrograph.loaders.tables.scaling import scaled

_MAY_BE_UNDEFINED = ("correlation", "cosine", "jensenshannon")
_NOT_NEGATIVE = ("braycurtis", "jensenshannon")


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

    @cached_property
    def narrow(self) -> bool:
        """Whether a perturbed table is clustered from its points, without its distances."""
        plain = self.rule.reducible and self.rows.size == self.count and not self.may_be_undefined
        return plain and self.points is not None and is_narrow(self.points, self.metric)


class Drawn(NamedTuple):
    """A row of `values` for each replicate: condensed distances, unless they `are_points`.

    They are those of the whole input or, if `items` were drawn, of those.
    """

    values: Floats
    items: Ints | None = None
    are_points: bool = False


class Scheme(Protocol):
    """A way of perturbing data, once for each of the replicates in `seeds`."""

    def __call__(self, data: Data, seeds: Seeds, /) -> Drawn: ...


def bootstrapped(data: Data, seeds: Seeds, *, size: int) -> Drawn:
    return _of_columns(data, seeds.integers(data.columns, size))


def jackknifed(data: Data, seeds: Seeds, *, size: int) -> Drawn:
    return _of_columns(data, seeds.chosen(data.columns, size))


def _of_columns(data: Data, columns: Ints) -> Drawn:
    assert data.points is not None
    if data.narrow:
        return Drawn(data.points[:, columns].swapaxes(0, 1), are_points=True)
    return Drawn(drawn_distances(data.points, data.metric, columns))


def noisy(data: Data, seeds: Seeds, *, size: float, relative: bool) -> Drawn:
    values = data.distances if data.values is None else data.values
    assert values is not None

    def perturbed(generator: np.random.Generator) -> Floats:
        noise = generator.standard_normal(values.shape)
        moved = values + size * noise * (values if relative else 1)
        if data.values is None:
            return np.abs(moved)
        points = scaled(moved, data.metric, data.scale)
        if data.narrow:
            return points
        return condensed(np.abs(points) if data.metric in _NOT_NEGATIVE else points, data.metric)

    return Drawn(stacked(list(map(perturbed, seeds.generators()))), are_points=data.narrow)


def unchanged(data: Data, seeds: Seeds) -> Drawn:
    assert data.distances is not None
    return Drawn(np.tile(data.distances, (seeds.numbers.size, 1)))


def subsampled(data: Data, seeds: Seeds, *, size: int) -> Drawn:
    assert data.distances is not None
    items = np.sort(seeds.chosen(data.rows.size, size))
    among = partial(distances_among, data.distances, data.count)
    return Drawn(stacked([among(rows) for rows in data.rows[items]]), items)
