"""What the parts of `Graph` share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from dendrograph.cypher.database import Database


class Connected:
    """Holds an open `database`, and closes it at the end of a `with` block."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def close(self) -> None:
        """Close the connection. The local server goes on running.

        Examples
        --------
        >>> graph = getfixture("graph")
        >>> from dendrograph import connect
        >>> connect().close()
        """
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
