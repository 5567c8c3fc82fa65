"""The replicates of one scheme as a collection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from dendrograph.engine.core.collecting import collect, listed_run
from dendrograph.engine.core.collection import Instance
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Kind, Run

_OF_TIES_ALONE = ("budget", "weighting")


@dataclass(frozen=True, eq=False)
class Pool:
    """Replicates of the data that gave `reference`, and what the scheme adds to its method."""

    reference: Run
    scheme: str
    trees: Stack
    method: Mapping[str, Setting]
    details: Sequence[Mapping[str, str]] | None = None
    sample: bool = True

    @cached_property
    def run(self) -> Run:
        method = {k: v for k, v in self.reference.method.items() if k not in _OF_TIES_ALONE}
        method |= {"scheme": self.scheme, "replicates": len(self.trees), **self.method}
        collection = replace(
            collect(self.trees, sample=self.sample),
            instances=_Instances(self.scheme, self.trees, self.details),
        )
        kind: Kind = "swept" if self.scheme == "grid" else "resampled"
        run = listed_run(kind, f"{self.reference.name}-{self.scheme}", method, collection)
        kept = set(run.labels)
        dropped = {k: first for k, first in self.reference.same_as.items() if k not in kept}
        return replace(run, same_as=dropped)


@dataclass(frozen=True, eq=False)
class _Instances(Sequence[Instance]):
    """Made on first use: they take as long as the replicates, and scoring needs none."""

    scheme: str
    trees: Stack
    details: Sequence[Mapping[str, str]] | None

    def __len__(self) -> int:
        return len(self.trees)

    def __getitem__(self, place: Any) -> Any:
        return self._made[place]

    @cached_property
    def _made(self) -> Sequence[Instance]:
        names = [f"{self.scheme} {number}" for number in range(1, len(self) + 1)]
        return collect(self.trees, names=names, details=self.details).instances
