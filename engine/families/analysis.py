"""What the procedure of Fustinoni et al. (2022) finds: reductions, aggregates and families."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

from dendrograph.engine.errors import InputError
from dendrograph.engine.families.adjacency import Adjacency, Family
from dendrograph.engine.families.design import Design
from dendrograph.engine.families.reduction import Reduction
from dendrograph.engine.families.relevance import Relevance

Over = Literal["all", "condition", "aspect_ratio", "tau"]
Part = TypeVar("Part", "Aggregate", Reduction)


@dataclass(frozen=True, eq=False)
class Aggregate:
    """The sum of the adjacency matrices of `reductions`.

    Attributes
    ----------
    over
        What it sums over: the paper's Λ^O, Λ^e, Λ^AR or Λ^τ. The dendrograms of a collection that
        is not an experiment count as conditions.
    tau, aspect_ratio, condition
        What its reductions have in common; None for what it sums over.
    families, loose
        The strict families, and those at the analysis's share; largest first.
    relevance
        Single parameters first, then pairs and so on, each by falling relevance.
    """

    over: Over
    reductions: tuple[Reduction, ...]
    tau: float | None = None
    aspect_ratio: str | None = None
    condition: str | None = None
    families: tuple[Family, ...] = ()
    loose: tuple[Family, ...] = ()
    relevance: tuple[Relevance, ...] = ()

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.reductions)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every reduction and aggregate of a collection. The overall aggregate is the first.

    `share` is that of the loose families, and 1 if none were asked for.
    """

    reductions: tuple[Reduction, ...]
    aggregates: tuple[Aggregate, ...]
    design: Design
    share: float = 1.0


def aggregates_of(reductions: Sequence[Reduction]) -> list[Aggregate]:
    """Return the sums over everything, conditions, aspect ratios and thresholds, not yet scored.

    Sums over aspect ratios use the thresholds that all of them share. They, and sums over
    thresholds, are left out where there is only one to sum over.
    """
    ratios = {reduction.aspect_ratio for reduction in reductions}
    aggregates = [Aggregate("all", tuple(reductions))]
    axes: tuple[Over, ...] = ("condition", "aspect_ratio", "tau")
    for over in axes if None not in ratios else axes[:1]:
        fixed = [axis for axis in axes if axis != over]
        sums: dict[tuple[Any, ...], list[Reduction]] = {}
        for reduction in reductions:
            sums.setdefault(tuple(getattr(reduction, axis) for axis in fixed), []).append(reduction)
        least = {"condition": 1, "aspect_ratio": max(2, len(ratios)), "tau": 2}[over]
        aggregates += [
            Aggregate(over, tuple(terms), **dict(zip(fixed, common, strict=True)))
            for common, terms in sums.items()
            if len(terms) >= least
        ]
    return aggregates


def only(parts: Sequence[Part], wanted: Mapping[str, object], what: str) -> Part:
    """Return the one of `parts` with the `tau`, `aspect_ratio` and `condition` that are wanted."""
    given = {axis: value for axis, value in wanted.items() if value is not None}
    fitting = [part for part in parts if all(_fits(getattr(part, k), v) for k, v in given.items())]
    if len(fitting) == 1:
        return fitting[0]
    choices = {axis: list(dict.fromkeys(getattr(part, axis) for part in parts)) for axis in wanted}
    offered = "; ".join(
        f"{axis} from {', '.join(repr(value) for value in values[:12] if value is not None)}"
        for axis, values in choices.items()
        if any(values)
    )
    count = f"{len(fitting):,} {what}s fit" if fitting else f"No {what} fits"
    raise InputError(f"{count} {given or 'when nothing is named'}. Choose {offered}.")


def _fits(value: object, wanted: object) -> bool:
    """Take 1 for the aspect ratio "1", and 0.1 + 0.2 for the threshold 0.3."""
    written = [f"{x:.12g}" if isinstance(x, int | float) else x for x in (value, wanted)]
    return written[0] == written[1]
