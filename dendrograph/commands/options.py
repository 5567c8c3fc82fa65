"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dendrograph.commands.output import Format

FormatOption = Annotated[
    Format, Option("--format", help="A short table for people, or everything as tsv or json.")
]
Uri = Annotated[
    str | None,
    Option(
        "--uri",
        help="Use this Neo4j server, not the local one (or set DENDROGRAPH_URI). Credentials come "
        "from NEO4J_USERNAME and NEO4J_PASSWORD.",
    ),
]
Name = Annotated[str | None, Option("--name", help="The name to store the collection under.")]
Study = Annotated[str, Option("--study", help="The study that the collection belongs to.")]
NoStore = Annotated[bool, Option("--no-store", help="Print the answer and store nothing.")]
Replace = Annotated[bool, Option("--replace", help="Replace another run that holds --name.")]
Seed = Annotated[int, Option("--seed", min=0, max=2**63 - 1, help="Fixes every random choice.")]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Draw the result: PNG, SVG or PDF.")
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster, not locally."),
]
