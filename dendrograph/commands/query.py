"""The `cypher` command."""

import json
import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

from dendrograph.commands.connecting import opened
from dendrograph.commands.options import FormatOption, Timeout, Uri
from dendrograph.commands.output import Format, emit
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note, task

app = typer.Typer()

Parameters = Annotated[
    list[str] | None,
    Option(
        "--param",
        "-p",
        metavar="NAME=VALUE",
        help='A parameter. VALUE is JSON, as in 3, null, ["a","b"] or "7", or else plain text.',
    ),
]


@app.command()
def cypher(
    query: Annotated[
        str | None, Argument(metavar="[QUERY]", help="One statement; - is standard input.")
    ] = None,
    file: Annotated[
        str | None, Option("--file", "-f", metavar="FILE", help="Read the statement from a file.")
    ] = None,
    parameters: Parameters = None,
    write: Annotated[bool, Option("--write", help="Allow it to change the database.")] = False,
    timeout: Timeout = 60,
    uri: Uri = None,
    form: FormatOption = Format.table,
) -> None:
    """Run your own Cypher, read-only unless you give --write."""
    text, values = _text(query, file), _values(parameters or [])
    with opened(uri) as graph, task("Running the query"):
        answer = graph.cypher_answer(text, values, write, timeout)
    if answer.columns or form is Format.json:
        emit(answer.rows, form, answer.columns)
    if write:
        changes = [f"{count:,} {what.replace('_', ' ')}" for what, count in answer.changes.items()]
        note(f"{', '.join(changes) or 'Nothing changed'}.")


def _values(pairs: list[str]) -> dict[str, Any]:
    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (name and equals):
            raise InputError(f"Write --param {pair!r} as NAME=VALUE.")
        try:
            values[name] = json.loads(text, parse_constant=str)
        except ValueError:
            if text.startswith(("[", "{")):
                raise InputError(
                    f'The value of --param {name} is not JSON. Write a list as ["a","b"], and put '
                    "double quotes around text that starts with a bracket."
                ) from None
            values[name] = text
    return values


def _text(query: str | None, file: str | None) -> str:
    from dendrograph.loaders.text import read_text

    if query is not None and file is not None:
        raise InputError("Give a query or --file, not both.")
    if query is None and file is None and sys.stdin.isatty():
        raise InputError('Give a query, as in "MATCH (c:Collection) RETURN c.name", or --file.')
    return read_text(file or "-") if query is None or query == "-" else query
