"""The rows of a sheet in an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from dendrograph.engine.errors import InputError, LimitError
from dendrograph.loaders.text import MAX_BYTES


def sheet_rows(data: bytes, name: str | None, where: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and cells of each row of the named sheet, or of the only table."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise LimitError(
                f"{where} unpacks to more than the limit of {MAX_BYTES:,} bytes. Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            yield from enumerate(_rows(_chosen(book.worksheets, name, where)), 1)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            f"{where} cannot be read as an xlsx workbook ({error}). Save it as xlsx or CSV."
        ) from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record them wrongly, which would cut the table.
    for row in sheet.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in row]


def _chosen(sheets: list[Any], name: str | None, where: str) -> Any:
    if name is None:
        found = [sheet for sheet in sheets if _holds_table(sheet)] or sheets[:1]
    else:
        found = [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]
    if len(found) == 1:
        return found[0]
    problem = "has several tables" if found else f"has no sheet {name!r}"
    titles = ", ".join(repr(sheet.title) for sheet in found or sheets)
    raise InputError(f"{where} {problem}. Choose one of {titles} with --sheet.")


def _holds_table(sheet: Any) -> bool:
    return sum(sum(map(bool, row)) > 1 for row in islice(_rows(sheet), 100)) > 1
