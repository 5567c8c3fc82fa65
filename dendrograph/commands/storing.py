"""Reaching the database from a command."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING, Any

from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.graph import Graph
    from dendrograph.api.result import Result


class _Pipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def outlast_reader() -> None:
    """Go on, to store the result, if the reader of the answer leaves early, as `head` does."""
    out = sys.__stdout__
    if out and out is sys.stdout and not out.isatty():
        out.flush()
        pipe = io.BufferedWriter(_Pipe(out.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, out.encoding, out.errors)


def opened(uri: str | None) -> Graph:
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


def stored_name(
    result: Result,
    name: str | None,
    study: str,
    replace: bool,
    uri: str | None,
    store_all: bool = False,
) -> str:
    """Return the name that `store` will give, or raise what would stop it."""
    outlast_reader()
    with opened(uri) as graph:
        from dendrograph.cypher.store.adding import Request, place

        return place(graph.database, result.run, Request(name, study, replace, store_all)).name


def store(
    result: Result,
    name: str | None,
    study: str,
    replace: bool,
    uri: str | None,
    store_all: bool = False,
) -> str:
    """Store a result after its answer has been printed."""
    sys.stdout.flush()
    with opened(uri) as graph:
        from dendrograph.cypher.store.adding import Request, place

        repeated = place(graph.database, result.run, Request(name, study, replace, store_all))[1]
        name = graph.add(result, name, study, replace, store_all)
    note(f"This run was already stored as {name}." if repeated else f"Stored as {name}.")
    return name
