"""The distances between the items of a run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from dendrograph.engine.arrays import Floats

Setting = str | int | float | bool


@dataclass(frozen=True, eq=False)
class Proximities:
    """Checked input for clustering.

    Attributes
    ----------
    labels
        Two or more items: canonical, distinct and sorted, so that row order is gone.
    source
        The `distances`; or what measures them, if the points can be clustered without them.
    noise
        The absolute rounding error of a distance: 1e-12 for metrics computed as 1 − x, else 0.
    points
        The rows that gave the distances, after scaling; None for a matrix.
    stem
        What a default name starts with: the file's name without its endings.
    method
        How the distances were made: `metric`, `scale`, `source`, `checksum` and every other
        option that changes them.
    notes
        What the user should be told about the reading.
    """

    labels: tuple[str, ...]
    source: Floats | Callable[[], Floats]
    noise: float = 0.0
    points: Floats | None = None
    stem: str = "table"
    method: Mapping[str, Setting] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @cached_property
    def distances(self) -> Floats:
        """Finite and not negative, condensed as by `scipy.spatial.distance.pdist`."""
        return self.source() if callable(self.source) else self.source
