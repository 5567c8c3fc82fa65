"""The options of every command that looks for tied dendrograms."""

from typing import Annotated

from typer import Option

Linkage = Annotated[
    str,
    Option(
        "--linkage",
        metavar="NAME",
        help="single, complete, average, weighted, ward, centroid, median or dinf.",
    ),
]
Unique = Annotated[bool, Option("--unique", help="Keep one of each class of identical items.")]
Digits = Annotated[
    int | None, Option("--digits", metavar="N", help="Let distances tie at N decimals.")
]
Tolerance = Annotated[
    float, Option("--tolerance", help="The relative rounding noise in a tie; at most 1e-6.")
]
Budget = Annotated[
    int | None,
    Option(
        "--budget",
        metavar="K",
        help="Hold at most K alternatives at once, and estimate past that. With --weighting "
        "random, the number of runs. By default it suits the input.",
    ),
]
Weighting = Annotated[
    str,
    Option(
        "--weighting",
        metavar="distinct|random",
        help="Weigh each dendrogram equally, or by its chance when ties are broken at random.",
    ),
]
