"""What `stability` is asked to do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dendrograph.engine.errors import InputError, LimitError

DEFAULT_BOOTSTRAP = 1_000
MAX_REPLICATES = 100_000
MAX_BYTES = 4 * 10**9


@dataclass(frozen=True)
class StabilityOptions:
    """The schemes and their sizes. docs/stability.md describes them; a count of 0 is off."""

    bootstrap: int = 0
    jackknife: int = 0
    noise: float | str | None = None
    metrics: str | Sequence[str] | None = None
    linkages: str | Sequence[str] | None = None
    multiscale: int = 0
    subsample: int = 0
    replicates: int = 100
    jackknife_share: float = 0.5
    subsample_share: float = 0.8
    groups: int | None = None

    def __post_init__(self) -> None:
        for name in ("bootstrap", "jackknife", "multiscale", "subsample", "replicates"):
            count = getattr(self, name)
            if count != int(count) or not int(name == "replicates") <= count <= MAX_REPLICATES:
                raise InputError(
                    f"--{name} takes a count from 1 to {MAX_REPLICATES:,}, not {count}."
                )
            object.__setattr__(self, name, int(count))
        for name in ("jackknife", "subsample"):
            if not 0 < (share := getattr(self, f"{name}_share")) < 1:
                raise InputError(f"--{name}-share must lie between 0 and 1, not {share}.")
        if self.groups is not None and (self.groups < 2 or not self.subsample):
            raise InputError("--groups takes a count of 2 or more, and needs --subsample.")
        repeated = self.noise is not None or self.metrics or self.linkages
        if self.replicates != StabilityOptions.replicates and not repeated:
            raise InputError(
                "--replicates is for --noise, --metrics and --linkages. The other schemes take "
                f"their own count, as in --bootstrap {self.replicates}."
            )
        asked = self.bootstrap or self.jackknife or self.multiscale or self.subsample
        if not (self.noise_size()[0] or asked or self.metrics or self.linkages):
            object.__setattr__(self, "bootstrap", DEFAULT_BOOTSTRAP)

    def noise_size(self) -> tuple[float, bool]:
        """Return the standard deviation of the noise, and whether it is relative."""
        if self.noise is None:
            return 0.0, False
        text = str(self.noise).strip()
        try:
            size = float(text.removesuffix("%"))
        except ValueError:
            size = math.nan
        if not 0 < size < 1e60:
            raise InputError(
                f"--noise takes a standard deviation above 0, such as 0.05 or 5%, not {text!r}."
            )
        return (size / 100, True) if text.endswith("%") else (size, False)


def names(given: str | Sequence[str] | None, default: str) -> list[str]:
    """Return the names in a list or a text with commas."""
    listed = given.split(",") if isinstance(given, str) else given or ()
    return [name.strip().lower() for name in listed if name.strip()] or [default]


def check_size(scheme: str, count: int, items: int) -> None:
    """Refuse more replicates than their clusters, a row of bits and some numbers each, allow."""
    if count > (most := MAX_BYTES // (items * (items // 8 + 200))):
        raise LimitError(
            f"{count:,} {scheme} replicates of {items:,} items could pass the limit of "
            f"{MAX_BYTES // 10**9} GB. Ask for at most {most:,}, or cluster fewer items."
        )
