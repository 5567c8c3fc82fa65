"""The `db` commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from dendrograph.commands.connecting import opened
from dendrograph.commands.options import FormatOption, Uri
from dendrograph.commands.output import Format, emit, print_json, say
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.server import LocalServer

app = typer.Typer()
db = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(db, name="db", help="The local Neo4j server, which lives in DENDROGRAPH_HOME.")

File = Annotated[Path, Argument(metavar="FILE")]


@db.command()
def start() -> None:
    """Start the server. Other commands do so by themselves."""
    say(f"Neo4j is running at {_server().start()}.")


@db.command()
def stop() -> None:
    """Stop the server. The data stays."""
    say("Stopped Neo4j." if _server().stop() else "Neo4j was not running.")


@db.command()
def status(form: FormatOption = Format.table) -> None:
    """Say whether the server is running, and where."""
    state = _server().status()
    if form is Format.json:
        print_json(state)
    elif form is Format.tsv:
        emit([state], form)
    else:
        say("Neo4j is running." if state.pop("running") else "Neo4j is not running.")
        for key, value in state.items():
            if value is not None:
                say(f"  {key.replace('_', ' '):<15}{value}")


@db.command()
def browser(
    launch: Annotated[bool, Option("--open/--no-open", help="Open it in your web browser.")] = True,
) -> None:
    """Open Neo4j Browser on the server."""
    import webbrowser
    from urllib.parse import urlencode

    server = _server()
    uri, state = server.start(), server.status()
    address = f"{state['browser']}?{urlencode({'dbms': uri})}"
    say(address)
    note(f"Sign in as {state['user']}, with the password in {state['password_file']}.")
    if launch:
        webbrowser.open(address)


@db.command()
def check(uri: Uri = None, form: FormatOption = Format.table) -> None:
    """Verify the rules of the data model. Exits 1 if one is broken."""
    with opened(uri) as graph:
        broken = graph.check()
    if form is not Format.table:
        emit(broken, form, ["rule", "examples"])
    elif broken:
        for row in broken:
            say(f"Broken: {row['rule']}")
            say(f"  See {'; '.join(map(str, row['examples']))}")
        note("Restore a dump, or delete the collections concerned and then store them again.")
    else:
        say("The graph is sound.")
    raise typer.Exit(1 if broken else 0)


@db.command()
def dump(
    file: File,
    replace: Annotated[bool, Option("--replace", help="Overwrite FILE.")] = False,
) -> None:
    """Write the whole database to one file. This stops the server until it is next needed."""
    _backed_up().dump(file, replace)
    say(f"Wrote {file}.")


@db.command()
def restore(
    file: File,
    replace: Annotated[bool, Option("--replace", help="Discard what is stored now.")] = False,
) -> None:
    """Make the database what it was when FILE was dumped."""
    _backed_up().restore(file, replace)
    say(f"Restored {file}.")


def _server() -> "LocalServer":
    from dendrograph.api.server import LocalServer

    if os.environ.get("DENDROGRAPH_URI"):
        note("This is about the local server. Other commands use the one in DENDROGRAPH_URI.")
    return LocalServer()


def _backed_up() -> "LocalServer":
    if os.environ.get("DENDROGRAPH_URI"):
        raise InputError(
            "Dumps are of the local database, and DENDROGRAPH_URI selects another. Use that "
            "server's neo4j-admin, or unset DENDROGRAPH_URI."
        )
    return _server()
