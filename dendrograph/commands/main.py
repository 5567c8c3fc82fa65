"""The `dendrograph` command."""

import atexit
import gc
import io
import logging
import sys
from importlib import import_module
from typing import Annotated

import typer

from dendrograph.commands.bars import Bars, Notes
from dendrograph.commands.output import printable
from dendrograph.engine.errors import DendrographError, InputError
from dendrograph.engine.progress import listening
from dendrograph.engine.version import VERSION

_MODULES = (
    "ties",
    "representatives",
    "survey",
    "stability",
    "families",
    "trees",
    "frequency",
    "compare",
    "query",
    "recipe",
    "stored",
    "report",
    "db",
)

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"dendrograph {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Every dendrogram that ties allow, and how often each cluster occurs."""


for _module in _MODULES:
    app.add_typer(import_module(f"dendrograph.commands.{_module}").app)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input exits 2, and trouble with the server or the disk exits 1."""
    # numba makes so many objects that collecting them would take a third of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    notes = Notes()
    logging.getLogger("dendrograph").addHandler(notes)
    try:
        with listening(Bars()):
            app(arguments, prog_name="dendrograph")
    except (DendrographError, OSError) as error:
        print(*map(printable, f"Error: {error}".split("\n")), sep="\n", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        logging.getLogger("dendrograph").removeHandler(notes)
