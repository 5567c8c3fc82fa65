"""Rows as tab-separated text that a spreadsheet will not run."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from dendrograph.engine.query import quoted

Row = Mapping[str, Any]

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def columns_of(rows: Iterable[Row]) -> list[str]:
    """Return every key of `rows`, in order of first use."""
    return list(dict.fromkeys(key for row in rows for key in row))


def cell_text(value: Any) -> str:
    """Write a value as text. A list of labels takes the form that a CLUSTER argument has."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple) and all(isinstance(label, str) for label in value):
        return ",".join(map(_listed, value))
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def write_tsv(rows: Sequence[Row], out: TextIO, columns: Sequence[str] | None = None) -> None:
    """Write a header and `rows`. Text that a spreadsheet would run gets a leading apostrophe."""
    columns = columns or columns_of(rows)
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)


def _listed(label: str) -> str:
    text = quoted(label)
    return f"'{text}'" if text.startswith(_FORMULA_MARKS) else text


def _inert(value: Any) -> str:
    text = cell_text(value)
    return (
        f"'{text}"
        if isinstance(value, str) and text.lstrip(" ").startswith(_FORMULA_MARKS)
        else text
    )
