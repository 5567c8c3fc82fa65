"""`report`: one HTML file for stored collections."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dendrograph.commands.connecting import opened
from dendrograph.commands.options import SameItems, Uri
from dendrograph.commands.plotting import Support
from dendrograph.engine.progress import note
from dendrograph.loaders.outputs import PAGES, writable

app = typer.Typer()


@app.command()
def report(
    names: Annotated[
        list[str],
        Argument(metavar="NAME...", help="Stored collections or studies. Several are compared."),
    ],
    out: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="Where to write.")],
    support: Support = "f_s",
    same_items: SameItems = False,
    uri: Uri = None,
) -> None:
    """Write the findings, pictures, clusters and methods as one page that needs no network."""
    writable(out, PAGES)
    from dendrograph.api.report import write_report

    with opened(uri) as graph:
        write_report(names, out, graph=graph, support=support, same_items=same_items)
    note(f"Wrote {out}.")
