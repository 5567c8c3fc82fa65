"""A run: what one analysis found, and the unit that is stored, exported and drawn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.proximities import Setting

if TYPE_CHECKING:
    from dendrograph.engine.ties.forest import TieForest

Kind = Literal["ties", "random_ties", "imported", "resampled", "swept", "families"]


class Tie(NamedTuple):
    """Three or more clusters that equal distances connect, so that there is a choice of merge.

    `clusters` holds each one's item numbers. A cluster may be a single item.
    """

    height: float
    clusters: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Run:
    """A collection with its cluster frequencies and how it was made.

    Attributes
    ----------
    name
        The name to store it under unless the user gives one.
    method
        How it was made: `metric`, `linkage`, `seed`, `source`, `checksum` and so on. Two runs of
        one kind with equal methods are the same run.
    clusters
        `f_s` over all the dendrograms, also when `collection` is a sample of them.
    dendrograms, dendrograms_interval
        The number of distinct dendrograms, and its 95% interval if it is an estimate.
    listed, forest
        The dendrograms, listed or packed. At least one of the two is there.
    same_as
        For each item identical to an earlier one, the first of its class. Labels that `unique`
        dropped are here and not among the items.
    notes
        What the user should be told beside the result.
    """

    kind: Kind
    name: str
    method: Mapping[str, Setting]
    clusters: ClusterTable
    dendrograms: int
    dendrograms_interval: tuple[int, int] | None = None
    listed: Collection | None = None
    forest: TieForest | None = None
    same_as: Mapping[str, str] = field(default_factory=dict)
    ties: tuple[Tie, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return self.clusters.labels

    @property
    def exact(self) -> bool:
        """Whether the count and every `f_s` are free of sampling error."""
        return self.dendrograms_interval is None and not (self.clusters.high >= 0).any()

    @cached_property
    def collection(self) -> Collection:
        """Every dendrogram, or a sample of them if they are past the storage budget."""
        if self.listed is not None:
            return self.listed
        assert self.forest is not None
        return self.forest.storable(int(self.method.get("seed", 0)))
