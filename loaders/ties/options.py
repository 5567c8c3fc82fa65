"""The options that say which dendrograms a run has, and how hard to look for them."""

from dataclasses import dataclass

from dendrograph.engine.errors import InputError
from dendrograph.engine.tolerance import TOLERANCE

WEIGHTINGS = ("distinct", "random")
MAX_BUDGET = 2**24


@dataclass(frozen=True)
class TieOptions:
    """The options of `dendrograph.ties`, which describes them."""

    linkage: str = "average"
    unique: bool = False
    digits: int | None = None
    tolerance: float = TOLERANCE
    budget: int | None = None
    weighting: str = "distinct"
    seed: int = 0
    scheduler: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "linkage", self.linkage.lower())
        if self.weighting not in WEIGHTINGS:
            raise InputError(f"--weighting is distinct or random, not {self.weighting!r}.")
        if self.budget is not None and not 1 <= self.budget <= MAX_BUDGET:
            raise InputError(f"--budget runs from 1 to {MAX_BUDGET:,}, not {self.budget}.")
        if self.seed < 0:
            raise InputError(f"--seed must not be negative, as {self.seed} is.")
