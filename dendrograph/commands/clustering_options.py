"""The options of every command that clusters a table or a matrix."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Argument, Option

from dendrograph.loaders.tables.options import METRICS, MISSING, SCALES, TableOptions
from dendrograph.loaders.ties.options import TieOptions

File = Annotated[
    str,
    Argument(
        metavar="FILE",
        help="A table with labels in its first column, or a matrix: text, gzip or xlsx. "
        "- is standard input.",
    ),
]
Sheet = Annotated[
    str | None, Option("--sheet", metavar="NAME", help="The sheet of an xlsx workbook.")
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether the first row names the columns, if unclear."),
]
Weighting = Annotated[
    str,
    Option(
        "--weighting",
        metavar="distinct|random",
        help="Weigh each dendrogram equally, or by its chance when ties are broken at random.",
    ),
]


def _flag(name: str, text: str) -> Any:
    return Annotated[bool, Option(name, help=text)]


def _word(name: str, metavar: str, text: str) -> Any:
    return Annotated[str | None, Option(name, metavar=metavar, help=text)]


_OPTIONS = {
    "linkage": _word(
        "--linkage", "NAME", "single, complete, average, weighted, ward, centroid, median or dinf."
    ),
    "unique": _flag("--unique", "Keep one of each class of identical items."),
    "digits": Annotated[int | None, Option(metavar="N", help="Let distances tie at N decimals.")],
    "tolerance": Annotated[float, Option(help="Relative rounding noise in a tie; at most 1e-6.")],
    "budget": Annotated[
        int | None,
        Option(
            metavar="K",
            help="Hold at most K alternatives at once, and estimate past that. With --weighting "
            "random, the number of runs. By default it suits the input.",
        ),
    ],
    "metric": _word("--metric", "NAME", f"One of {', '.join(METRICS)}."),
    "distances": _flag("--distances", "The file is a matrix or a list of distances."),
    "similarities": _flag("--similarities", "The file is a matrix or a list of similarities."),
    "observations": _flag("--observations", "The file is a table, though it looks like a matrix."),
    "transpose": _flag("--transpose", "Cluster the columns, not the rows."),
    "columns": _word("--columns", "A,B", "Use only these columns; * matches any text."),
    "exclude": _word("--exclude", "A,B", "Leave these columns out."),
    "scale": _word("--scale", "|".join(SCALES), "Scale each column first."),
    "missing": _word("--missing", "|".join(MISSING), "What to do about missing values."),
    "prefix": _word("--prefix", "TEXT", "Put this before every label, to keep the items apart."),
    "label": _word("--label", "COLUMN", "The column of labels, if it is not the first."),
    "row_numbers": _flag("--row-numbers", "There are no labels: number the rows from 1."),
    "header": Header,
    "sheet": Sheet,
}


def with_clustering_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options above. It gets their values as the dictionary `clustering`.

    An option that the command declares itself is left to it.
    """
    own = [p for p in signature(command).parameters.values() if p.name != "clustering"]
    defaults = asdict(TableOptions()) | asdict(TieOptions())
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=defaults[name], annotation=kind)
        for name, kind in _OPTIONS.items()
        if name not in signature(command).parameters
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        command(clustering={p.name: given.pop(p.name) for p in added}, **given)

    run.__signature__ = signature(command).replace(parameters=own + added)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in own + added}
    return run
