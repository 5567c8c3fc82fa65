"""Options that several commands share."""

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
Seed = Annotated[int, Option("--seed", min=0, max=2**63 - 1, help="Fixes every random choice.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster, not locally."),
]
Timeout = Annotated[
    float, Option("--timeout", metavar="SECONDS", min=0, help="The time limit; 0 for none.")
]
SameItems = Annotated[
    bool, Option("--same-items", help="Match row numbers between different sources.")
]
