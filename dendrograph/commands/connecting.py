"""Reaching the database from a command."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dendrograph.api.graph import Graph


def opened(uri: str | None) -> "Graph":
    """Connect without the driver loading pandas, which would double the time of a short command."""
    hidden = "pandas" not in sys.modules
    if hidden:
        sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        from dendrograph.api.graph import connect
    finally:
        if hidden:
            del sys.modules["pandas"]
    return connect(uri)
