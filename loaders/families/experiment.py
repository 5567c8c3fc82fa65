"""An experiment: the outcomes of every configuration in every condition."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.families.design import Design


@dataclass(frozen=True, eq=False)
class Experiment:
    """Checked input for the families analysis.

    Attributes
    ----------
    labels
        Two or more configurations: canonical, distinct and sorted.
    conditions
        Their names; one None if the table has no condition.
    values
        Finite, by condition, configuration and outcome, with replicates averaged.
    stem, method, notes
        As in `Proximities`.
    """

    labels: tuple[str, ...]
    design: Design
    conditions: tuple[str | None, ...]
    outcomes: tuple[str, ...]
    values: Floats
    stem: str
    method: Mapping[str, Setting]
    notes: tuple[str, ...] = ()


class Setup(NamedTuple):
    """What one dendrogram is made from: a condition's points and an aspect ratio's weights."""

    labels: tuple[str, ...]
    condition: str | None
    points: Floats
    aspect_ratio: str
    weights: Floats
