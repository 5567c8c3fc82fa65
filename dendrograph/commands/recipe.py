"""The `recipe` command."""

from typing import Annotated

import typer
from typer import Argument, Option

from dendrograph.api.recipes import recipes
from dendrograph.commands.choosing import WhereOption, Within, conditions
from dendrograph.commands.connecting import opened
from dendrograph.commands.options import FormatOption, Timeout, Uri
from dendrograph.commands.output import Format, emit, print_table, say
from dendrograph.engine.progress import task

app = typer.Typer()


@app.command()
def recipe(
    name: Annotated[str | None, Argument(metavar="[RECIPE]", help="Leave out to list all.")] = None,
    arguments: Annotated[
        list[str] | None,
        Argument(metavar="[ARGUMENT]...", help="The clusters, item or collections that it takes."),
    ] = None,
    within: Within = None,
    where: WhereOption = None,
    top: Annotated[int | None, Option("--top", help="How many rows, if it keeps the best.")] = None,
    least: Annotated[float | None, Option("--least", help="The lowest f_s that counts.")] = None,
    text: Annotated[
        bool, Option("--cypher", help="Print its Cypher, to adapt or to paste into Browser.")
    ] = False,
    timeout: Timeout = 60,
    uri: Uri = None,
    form: FormatOption = Format.table,
) -> None:
    """Run a ready-made query: joint frequencies, companions, nearest clusters and more."""
    if name is None:
        listing = recipes()
        if form is Format.table:
            print_table(listing, ["usage", "answers"], most=len(listing))
        else:
            emit(listing, form)
        return
    [found] = recipes(name)
    if text:
        print(found["cypher"], end="")
        return
    with opened(uri) as graph, task(f"Running {found['name']}"):
        columns, rows, _ = graph.recipe_answer(
            name,
            *arguments or (),
            within=within or None,
            where=conditions(where),
            top=top,
            least=least,
            timeout=timeout,
        )
    if form is not Format.table:
        emit(rows, form, columns)
        return
    used = [column for column in columns if any(row[column] not in (None, []) for row in rows)]
    print_table([{c: None if row[c] == [] else row[c] for c in used} for row in rows], used)
    if any(column.endswith("high") for column in used):
        say("Rows with bounds are estimates (95% intervals), or lie below a collection's floor.")
