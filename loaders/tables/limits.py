"""The stated limits on tables and matrices."""

from dendrograph.engine.errors import InputError, LimitError

MAX_ITEMS = 30_000  # Their distances alone take 3.6 GB.
MAX_COLUMNS = 1_000_000
MAX_ROWS = 20_000_000  # For lists of pairs, and tables whose columns are the items.
MAX_CELLS = 250_000_000
MAX_VALUE = 1e60  # A metric may square a value, and a linkage square it again.
MAX_TITLES = 100  # Rows above the header.
MAX_LABEL = 1_000  # In characters; a key of a Neo4j index holds about 8,000 bytes.


def check_items(count: int, where: str) -> None:
    """Refuse too few items to cluster, or too many."""
    if count < 2:
        raise InputError(f"{where} has {count} item{'s' * (count != 1)}. Give two or more.")
    if count > MAX_ITEMS:
        raise LimitError(
            f"{where} has more than the limit of {MAX_ITEMS:,} items. Cluster a sample of them, "
            "or check whether it needs --transpose or --distances."
        )


def check_shape(rows: int, columns: int, where: str) -> None:
    """Refuse a table too large to hold."""
    for count, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise LimitError(
                f"{where} has more than the limit of {limit:,} {unit}. Give a part of it."
            )
