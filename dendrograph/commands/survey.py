"""`survey`: the experiment of Leal et al. (2016)."""

from typing import Annotated, Any

import typer

import dendrograph
from dendrograph.commands.clustering_options import Clustering, File
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Scheduler
from dendrograph.commands.output import Format, emit, print_json, print_table, records, say
from dendrograph.commands.plotting import Picture
from dendrograph.engine.counts import brief_count, count_text
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note

app = typer.Typer()

_TABLES = ("summary", "runs", "tie_sizes", "frequencies")
_COUNTS = ("least", "median", "most", "dendrograms")


@app.command()
@with_groups
def survey(
    file: File,
    *,
    shares: Annotated[
        str, typer.Option(metavar="A,B", help="The shares of the items to draw.")
    ] = "0.05,0.1,0.15,0.2",
    repeats: Annotated[int, typer.Option(metavar="N", help="How often to draw each share.")] = 100,
    clustering: Clustering,
    picture: Picture,
    scheduler: Scheduler = None,
    form: FormatOption = Format.table,
) -> None:
    """Count the tied dendrograms of random subsets of the items."""
    try:
        drawn = [float(share) for share in shares.split(",")]
    except ValueError:
        raise InputError(f"--shares takes numbers such as 0.05,0.1, not {shares!r}.") from None
    found = dendrograph.survey(
        file, shares=drawn, repeats=repeats, scheduler=scheduler, **vars(clustering)
    )
    for text in found.notes:
        note(text)
    picture.draw(found)
    if form is Format.table:
        _print_summary(records(found.summary))
        return
    tables = {name: [_with_text(row) for row in records(getattr(found, name))] for name in _TABLES}
    if form is Format.json:
        print_json(tables)
    else:
        emit([{"table": name, **row} for name, rows in tables.items() for row in rows], form)


def _with_text(row: dict[str, Any]) -> dict[str, Any]:
    if row.get("dendrograms_interval"):
        row["dendrograms_interval"] = list(map(count_text, row["dendrograms_interval"]))
    return row | {name: count_text(row[name]) for name in _COUNTS if name in row}


def _print_summary(rows: list[dict[str, Any]]) -> None:
    tied, runs = (sum(row[name] for row in rows) for name in ("with_ties", "runs"))
    most = max(row["most"] for row in rows)
    say(f"{tied:,} of {runs:,} subsets have several dendrograms; the most is {brief_count(most)}.")
    say()
    print_table([row | {name: brief_count(row[name]) for name in _COUNTS[:3]} for row in rows])
    say()
    say(
        "least, median, most: dendrograms of a subset. estimated: subsets whose count is not exact."
    )
    say("tied_singles: the share of tied clusters that are single items.")
    say("f_g to f_rs: the mean frequency of a subtree, within about `margin` (95%).")
