"""The options of every command that clusters a table or a matrix."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from dendrograph.commands.options import Seed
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
Prefix = Annotated[
    str, Option(metavar="TEXT", help="Put this before every label, to keep the items apart.")
]
Weighting = Annotated[
    str,
    Option(
        "--weighting",
        metavar="distinct|random",
        help="Weigh each dendrogram equally, or by its chance when ties are broken at random.",
    ),
]


@dataclass(frozen=True)
class Clustering:
    """How to read the table and cluster it, under the names that `dendrograph.ties` takes."""

    linkage: Annotated[
        str,
        Option(
            metavar="NAME",
            help="single, complete, average, weighted, ward, centroid, median or dinf.",
        ),
    ] = TieOptions.linkage
    unique: Annotated[
        bool, Option("--unique", help="Keep one of each class of identical items.")
    ] = False
    digits: Annotated[int | None, Option(metavar="N", help="Let distances tie at N decimals.")] = (
        None
    )
    tolerance: Annotated[float, Option(help="Relative rounding noise in a tie; at most 1e-6.")] = (
        TieOptions.tolerance
    )
    budget: Annotated[
        int | None,
        Option(
            metavar="K",
            help="Hold at most K alternatives at once, and estimate past that. With --weighting "
            "random, the number of runs. By default it suits the input.",
        ),
    ] = None
    seed: Seed = 0
    metric: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(METRICS)}.")] = (
        TableOptions.metric
    )
    distances: Annotated[
        bool, Option("--distances", help="The file is a matrix or a list of distances.")
    ] = False
    similarities: Annotated[
        bool, Option("--similarities", help="The file is a matrix or a list of similarities.")
    ] = False
    observations: Annotated[
        bool, Option("--observations", help="The file is a table, though it looks like a matrix.")
    ] = False
    transpose: Annotated[bool, Option("--transpose", help="Cluster the columns, not the rows.")] = (
        False
    )
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Use only these columns; * matches any text.")
    ] = None
    exclude: Annotated[str | None, Option(metavar="A,B", help="Leave these columns out.")] = None
    scale: Annotated[str, Option(metavar="|".join(SCALES), help="Scale each column first.")] = (
        TableOptions.scale
    )
    missing: Annotated[
        str, Option(metavar="|".join(MISSING), help="What to do about missing values.")
    ] = TableOptions.missing
    prefix: Prefix = ""
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of labels, if it is not the first.")
    ] = None
    row_numbers: Annotated[
        bool, Option("--row-numbers", help="There are no labels: number the rows from 1.")
    ] = False
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the first row names the columns, if unclear."),
    ] = None
    sheet: Sheet = None
