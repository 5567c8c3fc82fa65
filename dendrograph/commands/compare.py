"""The `compare` command."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from dendrograph.commands.choosing import WhereOption, conditions
from dendrograph.commands.connecting import opened
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, SameItems, Uri
from dendrograph.commands.output import (
    ESTIMATES,
    SHOWN_ROWS,
    Format,
    brief,
    emit,
    print_json,
    print_table,
    say,
)
from dendrograph.commands.plotting import TreePicture
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.query import quoted

if TYPE_CHECKING:
    from dendrograph.api.comparison import Comparison

app = typer.Typer()

Row = Mapping[str, Any]
_FEW_ROWS = 6
_SIDE_BY_SIDE = 5
_LONGEST_CELL = 44


class Show(StrEnum):
    differences = "differences"
    shared = "shared"
    private = "private"
    conflicting = "conflicting"
    pairs = "pairs"
    subtrees = "subtrees"
    contrasts = "contrasts"


@app.command()
@with_groups
def compare(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="NAME...", help="Collections, or studies, which stand for each of theirs."
        ),
    ] = None,
    *,
    show: Annotated[
        Show | None,
        Option(
            "--show",
            help="One table: all clusters by difference; the shared, private or conflicting ones; "
            "the distances of all pairs; shared subtrees; or the four contrasts of the first "
            "collection's clusters in each other.",
        ),
    ] = None,
    where: WhereOption = None,
    same_items: SameItems = False,
    same: Annotated[
        list[str] | None,
        Option("--same", metavar="OLD=NEW", help="Read one label as another; may repeat."),
    ] = None,
    picture: TreePicture,
    uri: Uri = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare collections: what they share, where they conflict, and how far apart they are.

    They are compared on their common items, and as splits if any is unrooted.
    """
    options: dict[str, Any] = {"where": conditions(where), "same": dict(map(_pair, same or ()))}
    with opened(uri) as graph:
        found = graph.compare(*names or (), same_items=same_items, **options)
        if show is None and form is Format.table:
            _print_overview(found)
        elif show is None and form is Format.json:
            print_json(found.report())
        else:
            _print_part(found, show or Show.differences, form)
        picture.draw(found)
    for message in found.notes:
        note(message)


def _pair(text: str) -> tuple[str, str]:
    old, *new = text.split("=")
    if len(new) != 1:
        raise InputError(f"Write --same {text!r} as OLD=NEW, with one equals sign.")
    return old, new[0]


def _print_overview(found: "Comparison") -> None:
    report = found.report(most=_FEW_ROWS)
    totals = report["totals"]
    say(found.headline)
    say(f"In one's majority and excluded by another's: {totals['conflicting']:,}.")
    sampled = "" if totals["complete"] else ", among those stored"
    subtrees = f" Subtrees: {totals['shared_subtrees']:,}." if totals["shared_subtrees"] else ""
    say(f"Dendrograms that all hold{sampled}: {totals['shared_dendrograms']:,}.{subtrees}")
    say()
    pairs = sorted(report["pairs"], key=lambda row: -row["spread"])
    if len(pairs) > 1:
        say("Furthest apart:")
    keys = ("a", "b", "robinson_foulds", "spread", "shared", "conflicting")
    print_table([_marked(row, keys) for row in pairs[:_FEW_ROWS]])
    if differing := [row for row in report["clusters"] if row["difference"] > 0]:
        say()
        say("Largest differences in f_s:")
        print_table([_cluster_cells(row, rivals=False) for row in differing])
    say()
    if not found.exact:
        say(ESTIMATES)
    say(f"For more: --show {'|'.join(Show)}")


def _print_part(found: "Comparison", show: Show, form: Format) -> None:
    from dendrograph.engine.comparison.summary import flat

    most = SHOWN_ROWS + 1 if form is Format.table else None
    if show is Show.pairs:
        rows = found.report(most=0)["pairs"]
    elif show is Show.subtrees:
        rows = found.subtree_rows(most)
    elif show is Show.contrasts:
        first, *others = found.names
        rows = [{"in": b} | row for b in others for row in found.contrast_rows(first, b, most)]
    else:
        status: Any = None if show is Show.differences else show.value
        rows = found.cluster_rows(status, most)
    if form is not Format.table:
        emit(rows if form is Format.json else list(map(flat, rows)), form)
        return
    if show is Show.pairs:
        shown = [_marked(row, row) for row in rows]
    elif show is Show.subtrees:
        shown = [_marked(row, ("subtree", "size")) | _side_by_side(row, "f_g") for row in rows]
    elif show is Show.contrasts:
        cluster = "subtree" if found.rooted else "members"
        keys = ("in", cluster, "own_f_s", "f_g", "f_rg", "f_s", "f_rs")
        shown = [_marked(row, keys) for row in rows]
    else:
        shown = [_cluster_cells(row, show is Show.conflicting) for row in rows]
    print_table(shown[:SHOWN_ROWS])
    if len(shown) > SHOWN_ROWS:
        say("... and more rows; --format tsv or json gives them all.")
    if any(str(cell).startswith("~") for row in shown for cell in row.values()):
        say(ESTIMATES)


def _cluster_cells(row: Row, rivals: bool) -> dict[str, Any]:
    cells = _marked(row, ("members",)) | _side_by_side(row, "f_s")
    return cells | (_marked(row, ("rival", "rival_in")) if rivals else {})


def _side_by_side(row: Row, key: str) -> dict[str, Any]:
    """Give a column for each collection, or with many, only the highest and the lowest."""
    intervals = row.get(f"{key}_interval", {})
    cells = {name: _cell(value, intervals.get(name)) for name, value in row[key].items()}
    if len(cells) <= _SIDE_BY_SIDE:
        return {f"in {name}": cell for name, cell in cells.items()}
    order = sorted(cells, key=lambda name: row[key][name] or 0)
    ends = {"highest": order[-1], "lowest": order[0]}
    return {end: f"{brief(cells[name])} in {name}" for end, name in ends.items()}


def _marked(row: Row, keys: Iterable[str]) -> dict[str, Any]:
    shown = (key for key in keys if not key.endswith("_interval") and row.get(key) is not None)
    return {key: _cell(row[key], row.get(f"{key}_interval")) for key in shown}


def _cell(value: Any, interval: list[float] | None) -> Any:
    if interval and value is None:
        return f"below {interval[1]:.3g}"
    if interval:
        return f"~{value:.3g} [{interval[0]:.3g}, {interval[1]:.3g}]"
    if isinstance(value, list):
        widths = accumulate(len(label) + 2 for label in value)
        fit = max(1, sum(width <= _LONGEST_CELL for width in widths))
        # With spaces, a narrow column wraps between labels.
        rest = f" and {len(value) - fit:,} more" if fit < len(value) else ""
        return ", ".join(map(quoted, value[:fit])) + rest
    if isinstance(value, str) and len(value) > 2 * _LONGEST_CELL:
        return f"{value[:_LONGEST_CELL]}..."
    return value
