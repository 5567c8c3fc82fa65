"""The options of a families analysis, as the command line and Python write them, checked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dendrograph.engine.errors import InputError, LimitError

MOST_DRAWS = 100_000
MOST_TAUS = 100

Numbers = str | float | Iterable[float | str]
Named = Numbers | Mapping[str, Numbers]


@dataclass(frozen=True)
class FamilyOptions:
    """How to cluster, cut and score. `dendrograph.families` describes each option."""

    tau: Named | None = None
    aspect_ratio: Named | None = None
    uncertainty: Named | None = None
    share: float = 1.0
    order: int | None = None
    permutations: int = 999
    repeats: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise InputError(f"--share is {self.share:g}. Give a share above 0 and at most 1.")
        for name, least in (("order", 1), ("permutations", 0), ("repeats", 1), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and (value < least or value % 1):
                raise InputError(f"--{name} is {value}. Give a whole number, {least} or more.")
            object.__setattr__(self, name, value if value is None else int(value))
        if (draws := max(self.permutations, self.repeats)) > MOST_DRAWS:
            raise LimitError(
                f"--permutations and --repeats may be at most {MOST_DRAWS:,}, not {draws:,}."
            )
        if max(map(len, self.taus.values()), default=0) > MOST_TAUS:
            raise LimitError(f"--tau may have at most {MOST_TAUS} values. Give fewer.")
        _ = self.aspect_ratios, self.uncertainties

    @property
    def taus(self) -> dict[str, list[float]]:
        """The thresholds by the name of their aspect ratio; under "" for all the others."""
        return _named(self.tau, ":", "--tau", "τ must be above 0, as in --tau 0.1,0.2 (10%, 20%)")

    @property
    def aspect_ratios(self) -> dict[str, list[float]]:
        """The aspect ratios by outcome."""
        cure = "Give an outcome and ratios above 0, as in --aspect-ratio x=1,5"
        ratios = _named(self.aspect_ratio, "=", "--aspect-ratio", cure)
        if "" in ratios:
            raise InputError(f"--aspect-ratio {with_commas(ratios[''])} names no outcome. {cure}.")
        return ratios

    @property
    def uncertainties(self) -> dict[str, float]:
        """The relative standard uncertainties by outcome; under "" for all the others."""
        cure = "Give one share above 0 and below 1, as in --uncertainty 0.02 or x=0.02 (2%)"
        named = _named(self.uncertainty, "=", "--uncertainty", cure)
        for values in named.values():
            if len(values) > 1 or values[0] >= 1:
                raise InputError(f"--uncertainty has {with_commas(values)}. {cure}.")
        return {name: values[0] for name, values in named.items()}


def with_commas(values: Iterable[float]) -> str:
    """Write numbers as an option takes them."""
    return ",".join(f"{value:.15g}" for value in values)


def _named(given: Named | None, mark: str, option: str, cure: str) -> dict[str, list[float]]:
    """Read `1,2`, `name=1,2`, `a=1,b=2`, a list of such texts or of numbers, or a mapping."""
    found: dict[str, set[float]] = {}
    for name, value in _pairs(given, mark):
        text = str(value).strip()
        try:
            number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf:
            raise InputError(f"{option} has {text!r}. {cure}.")
        found.setdefault(name, set()).add(float(f"{number:.15g}"))
    return {name: sorted(values) for name, values in found.items()}


def _pairs(given: Named | None, mark: str) -> Iterable[tuple[str, Any]]:
    groups = given if isinstance(given, Mapping) else {"": [] if given is None else given}
    for key, group in groups.items():
        for entry in (
            group if isinstance(group, Iterable) and not isinstance(group, str) else [group]
        ):
            name = str(key)
            for field in str(entry).split(","):
                before, marked, value = field.rpartition(mark)
                name = before.strip() if marked else name
                yield name, value
