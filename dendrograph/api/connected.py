"""What the parts of `Graph` share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from dendrograph.cypher.analysis import ad_hoc

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.cypher.database import Database, Row


class Connected:
    """An open `database` that runs your own Cypher, and closes at the end of a `with` block."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        write: bool = False,
        timeout: float | None = ad_hoc.DEFAULT_SECONDS,
    ) -> DataFrame:
        """Run one Cypher statement. Nodes and relationships come as dictionaries of properties.

        Parameters
        ----------
        write
            Allow it to change the database.
        timeout
            Stop it after so many seconds; None for no limit.

        Examples
        --------
        >>> getfixture("graph").cypher("RETURN $x + 1 AS y", parameters={"x": 1})
           y
        0  2
        """
        answer = self.cypher_answer(query, parameters, write, timeout)
        return frame(answer.rows, answer.columns)

    def cypher_answer(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        write: bool = False,
        timeout: float | None = ad_hoc.DEFAULT_SECONDS,
    ) -> ad_hoc.Answer:
        """Return `cypher` as plain data: its `columns`, its `rows` and its `changes`.

        Examples
        --------
        >>> getfixture("graph").cypher_answer("RETURN 1 AS one").rows
        [{'one': 1}]
        """
        return ad_hoc.run_query(self.database, query, parameters, write, timeout)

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


def frame(rows: list[Row], columns_if_empty: list[str]) -> DataFrame:
    from pandas import DataFrame

    return DataFrame(rows) if rows else DataFrame(columns=columns_if_empty)
