"""How a table or matrix is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches

from dendrograph.engine.errors import InputError

BIT_METRICS = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
BY_DIFFERENCES = ("euclidean", "sqeuclidean", "minkowski", "cityblock", "chebyshev")
METRICS = (
    *("euclidean", "sqeuclidean", "seuclidean", "cityblock", "chebyshev", "minkowski"),
    *("mahalanobis", "cosine", "correlation", "braycurtis", "canberra", "jensenshannon"),
    *("hamming", "tanimoto", *BIT_METRICS),
)
SCALES = ("none", "zscore", "range")
MISSING = ("error", "drop-items", "drop-columns", "pairwise")

_SYNONYMS = {"manhattan": "cityblock", "pearson": "correlation", "bray-curtis": "braycurtis"}


@dataclass(frozen=True)
class TableOptions:
    """The options of every command that reads a table. docs/input.md describes them."""

    metric: str = "euclidean"
    distances: bool = False
    similarities: bool = False
    observations: bool = False
    transpose: bool = False
    columns: str | Sequence[str] | None = None
    exclude: str | Sequence[str] | None = None
    scale: str = "none"
    missing: str = "error"
    prefix: str = ""
    label: str | None = None
    row_numbers: bool = False
    header: bool | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("metric", METRICS), ("scale", SCALES), ("missing", MISSING)):
            object.__setattr__(self, name, _chosen(name, getattr(self, name), choices))
        if self.distances + self.similarities + self.observations > 1:
            raise InputError("Give only one of --distances, --similarities and --observations.")
        if self.label is not None and self.row_numbers:
            raise InputError("Give either --label or --row-numbers.")
        if self.scale != "none" and self.metric in (*BIT_METRICS, "hamming"):
            raise InputError(f"--metric {self.metric} takes values as they are. Leave --scale out.")

    def settings(self) -> dict[str, str | bool]:
        """Return the options that differ from their defaults, as a run records them."""
        given = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        return {
            name: value if isinstance(value, str | bool) else ",".join(map(str, value))
            for name, value in given.items()
        }


def _chosen(option: str, value: str, choices: Sequence[str]) -> str:
    word = str(value).strip().lower()
    word = _SYNONYMS.get(word, word)
    if word in choices:
        return word
    near = "".join(f" Did you mean {match}?" for match in get_close_matches(word, choices, 1))
    raise InputError(f"Unknown --{option} {value!r}.{near} Choose from {', '.join(choices)}.")
