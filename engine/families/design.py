"""The parameters that define the configurations, and how they depend on one another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.families.reduction import equal_columns

MOST_FACTORS = 1023

Factor = tuple[str, ...]
"""One parameter, or a combination of them, sorted."""


@dataclass(frozen=True, eq=False)
class Design:
    """`levels` gives each parameter's value for each item."""

    levels: Mapping[str, Sequence[str]]

    @property
    def parameters(self) -> list[str]:
        return sorted(self.levels)

    @property
    def usual_order(self) -> int:
        """The most parameters in a combination for which there are at most `MOST_FACTORS`."""
        count, order = len(self.levels), 1
        while order < count and self.factor_count(order + 1) <= MOST_FACTORS:
            order += 1
        return order

    def factor_count(self, order: int) -> int:
        count = len(self.levels)
        return sum(comb(count, size) for size in range(1, min(order, count) + 1))

    def factors(self, order: int) -> list[Factor]:
        """Return the combinations of up to `order` parameters, smallest first."""
        sizes = range(1, min(order, len(self.levels)) + 1)
        return [factor for size in sizes for factor in combinations(self.parameters, size)]

    def blocks(self, factor: Sequence[str]) -> Ints:
        """Number the sets of items that agree on these parameters."""
        codes = [self._codes[parameter] for parameter in factor]
        return equal_columns(np.array(codes or [0 * self._codes[self.parameters[0]]]))

    def strata(self, parameter: str) -> Ints:
        """Number the sets of items among which `parameter` may be permuted."""
        left_out = {parameter}.union(*(pair for pair in self.nested if parameter in pair))
        return self.blocks([other for other in self.parameters if other not in left_out])

    @cached_property
    def nested(self) -> list[tuple[str, str]]:
        """The pairs of parameters of which the first fixes the second. Constants are left out."""
        pairs = []
        for pair in combinations(self.parameters, 2):
            fine, coarse = sorted(pair, key=lambda parameter: -self._codes[parameter].max())
            if self._codes[coarse].any() and self.blocks(pair).max() == self._codes[fine].max():
                pairs.append((fine, coarse))
        return pairs

    @cached_property
    def _codes(self) -> dict[str, Ints]:
        return {
            parameter: np.unique(np.array(values, object), return_inverse=True)[1]
            for parameter, values in self.levels.items()
        }
