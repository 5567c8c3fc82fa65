"""Results on standard output: short tables for people, complete TSV and JSON for scripts."""

import io
import json
import math
import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from dendrograph.loaders.tsv import Row, cell_text, columns_of, write_tsv

SHOWN_ROWS = 25
SHOWN_LABELS = 6
ESTIMATES = "Values with ~ are estimates, with their 95% intervals."
AT_RANDOM = (
    "each value is over runs that break ties at random, and is not the frequency among distinct "
    "dendrograms."
)
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    json = "json"


class _Pipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def outlast_reader() -> None:
    """Go on, to store or draw, if the reader of the answer leaves early, as `head` does."""
    out = sys.__stdout__
    if out and out is sys.stdout and not out.isatty():
        out.flush()
        pipe = io.BufferedWriter(_Pipe(out.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, out.encoding, out.errors)


def emit(rows: Sequence[Row], form: Format, columns: Sequence[str] | None = None) -> None:
    """Print rows in the chosen form."""
    if form is Format.json:
        print_json(rows)
    elif form is Format.tsv:
        write_tsv(rows, sys.stdout, columns)
    else:
        print_table(rows, columns)


def records(frame: Any) -> list[dict[str, Any]]:
    """Return the rows of a DataFrame as plain Python data."""
    rows: list[dict[str, Any]] = frame.to_dict("records")
    return rows


def print_json(value: Any) -> None:
    """Print plain Python data as JSON, with null for NaN and infinity."""
    try:
        print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=str))
    except ValueError:
        print_json(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))


def say(text: str = "") -> None:
    """Print one line for people."""
    print(printable(text))


def printable(text: str) -> str:
    """Escape the characters by which a label could drive the terminal."""
    return text.translate(_CONTROLS)


def print_table(
    rows: Sequence[Row],
    columns: Sequence[str] | None = None,
    most: int = SHOWN_ROWS,
    total: int = 0,
) -> None:
    """Print the first `most` rows for people, and say how to get the rest of `total`."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        say("No rows.")
        return
    columns = columns or columns_of(rows[:most])
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        numeric = any(type(row.get(column)) in (int, float) for row in rows[:most])
        table.add_column(
            Text(printable(column)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows[:most]:
        table.add_row(*(Text(printable(brief(row.get(column)))) for column in columns))
    # In a pipe or a file each row stays one line, so that a name can be searched for.
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)
    if (rest := max(total, len(rows)) - most) > 0:
        say(f"... and {rest:,} more rows; --format tsv or json gives them all.")


def brief(value: Any) -> str:
    """Write a value briefly. A frequency short of 1 is never rounded up to it."""
    if isinstance(value, float) and math.isfinite(value):
        return ">0.9999" if 0.9999 < value < 1 else f"{value:.{4 if abs(value) < 1e4 else 7}g}"
    if isinstance(value, list | tuple) and value and all(isinstance(x, float) for x in value):
        return f"[{', '.join(map(brief, value))}]"
    if isinstance(value, list | tuple) and len(value) > SHOWN_LABELS:
        return f"{cell_text(value[: SHOWN_LABELS - 1])} and {len(value) - SHOWN_LABELS + 1:,} more"
    return cell_text(value)
