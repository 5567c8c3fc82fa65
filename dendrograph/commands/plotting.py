"""`--plot` on any command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from dendrograph.commands.output import outlast_reader
from dendrograph.engine.progress import note
from dendrograph.loaders.outputs import PICTURES, writable

Support = Annotated[
    Literal["f_s", "f_rs", "f_g", "f_rg"],
    Option("--support", help="The frequency that colours and labels the drawn branches."),
]


@dataclass(frozen=True)
class Picture:
    """Where to draw a result. A file that cannot be written is refused before any work is done."""

    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the result: PNG, SVG or PDF.")
    ] = None

    def __post_init__(self) -> None:
        if self.plot:
            writable(self.plot, PICTURES)
            outlast_reader()

    def draw(self, result: Any) -> None:
        if self.plot:
            from dendrograph.plots import save

            save(result, self.plot, **{k: v for k, v in vars(self).items() if k != "plot"})
            note(f"Drew {self.plot}.")


@dataclass(frozen=True)
class TreePicture(Picture):
    """A picture with a tree in it."""

    rows: Annotated[
        int | None,
        Option(
            "--plot-rows",
            metavar="N",
            min=2,
            max=3_000,
            help="Fold the drawn tree into N rows; 64 by default.",
        ),
    ] = None


@dataclass(frozen=True)
class SupportPicture(TreePicture):
    """A picture with a tree whose branches show a frequency."""

    support: Support = "f_s"
