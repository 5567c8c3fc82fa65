"""`--plot` on any command."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from dendrograph.commands.storing import outlast_reader
from dendrograph.engine.progress import note
from dendrograph.loaders.outputs import PICTURES, writable

Support = Annotated[
    Literal["f_s", "f_rs", "f_g", "f_rg"],
    Option("--support", help="The frequency that colours and labels the drawn branches."),
]
Rows = Annotated[
    int | None,
    Option(
        "--plot-rows",
        metavar="N",
        min=2,
        max=3_000,
        help="Fold the drawn tree into N rows; 64 by default.",
    ),
]


def check(plot: Path | None) -> None:
    """Refuse a file that cannot be written, before any work is done."""
    if plot is not None:
        writable(plot, PICTURES)
        outlast_reader()


def draw(result: Any, plot: Path | None, support: str = "f_s", rows: int | None = None) -> None:
    if plot is not None:
        from dendrograph.plots import save

        save(result, plot, support=support, rows=rows)
        note(f"Drew {plot}.")
