"""Rows as DataFrames, and results as a notebook shows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN_ROWS = 10


def frame(rows: list[dict[str, Any]], columns_if_empty: Sequence[str] = ()) -> DataFrame:
    from pandas import DataFrame

    return DataFrame(rows) if rows else DataFrame(columns=list(columns_if_empty))


def notebook_html(lines: Iterable[str], *tables: DataFrame) -> str:
    """Return a paragraph for each line, and then those tables that have rows."""
    parts = [f"<p>{escape(line)}</p>" for line in lines]
    for table in tables:
        if len(table):
            parts.append(table.to_html(index=False, max_rows=SHOWN_ROWS, na_rep="", border=0))
    return "\n".join(parts)
