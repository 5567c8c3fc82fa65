"""The options of every command that makes a collection."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dendrograph.commands.connecting import opened
from dendrograph.commands.options import Uri
from dendrograph.commands.output import outlast_reader
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.result import Result
    from dendrograph.cypher.store.request import Request


@dataclass(frozen=True)
class Storing:
    """Where a result goes once its answer has been printed."""

    name: Annotated[str | None, Option(help="The name to store the collection under.")] = None
    study: Annotated[str, Option(help="The study that the collection belongs to.")] = "default"
    replace: Annotated[bool, Option("--replace", help="Replace another run that holds --name.")] = (
        False
    )
    no_store: Annotated[bool, Option("--no-store", help="Print the answer and store nothing.")] = (
        False
    )
    store_all: Annotated[
        bool, Option("--store-all", help="Store every dendrogram, however many there are.")
    ] = False
    uri: Uri = None

    def __post_init__(self) -> None:
        if self.store_all and self.no_store:
            raise InputError("Give only one of --store-all and --no-store.")
        if not self.no_store:
            outlast_reader()

    def names(self, result: "Result") -> list[str]:
        """Return the name that each of a result's collections gets, or raise what would stop it."""
        if self.no_store:
            return [request.wanted_name for request in self._requests(result)]
        with opened(self.uri) as graph:
            from dendrograph.cypher.store.adding import foreseen_name

            return [foreseen_name(graph.database, request) for request in self._requests(result)]

    def store(self, result: "Result") -> None:
        """Do what `Graph.add` does, and tell how each collection fared."""
        if self.no_store:
            return
        sys.stdout.flush()
        with opened(self.uri) as graph:
            from dendrograph.cypher.store.adding import add

            for name, repeated in add(graph.database, self._requests(result)):
                note(
                    f"This run was already stored as {name}." if repeated else f"Stored as {name}."
                )

    def _requests(self, result: "Result") -> "list[Request]":
        return result._requests(self.name, self.study, self.replace, self.store_all)
