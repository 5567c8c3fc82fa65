"""A user's own Cypher."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Entity, Path
from neo4j.spatial import Point

from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError, LimitError

DEFAULT_SECONDS = 60.0


class Answer(NamedTuple):
    """The rows of a query as plain data, and the counts of what it changed."""

    columns: list[str]
    rows: list[Row]
    changes: dict[str, int]


def run_query(
    database: Database,
    text: str,
    parameters: Mapping[str, Any] | None = None,
    write: bool = False,
    timeout: float | None = DEFAULT_SECONDS,
) -> Answer:
    """Run one statement, in a session that refuses changes unless `write` is true.

    It runs on any database, ours or not, so that it can be used to look at one that is refused.
    """
    if not text.strip():
        raise InputError("The query is empty. Try: MATCH (c:Collection) RETURN c.name")
    if timeout and not 0 < timeout < 1e9:
        raise InputError(f"The time limit {timeout:g} is not a number of seconds; 0 means none.")

    def run() -> Answer:
        with database.session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            try:
                result = session.run(
                    neo4j.Query(text, timeout=timeout or 0), dict(parameters or {})
                )
                columns = list(result.keys())
                rows = [dict(zip(columns, map(_plain, row), strict=True)) for row in result]
            except ClientError as error:
                raise _explained(error, timeout) from None
            except (OverflowError, TypeError, ValueError) as error:
                raise InputError(f"A parameter cannot be sent to Neo4j: {error}") from None
            counters = vars(result.consume().counters).items()
            return Answer(columns, rows, {k: n for k, n in counters if n and not k.startswith("_")})

    return run() if write else database.consistently(run)


def _explained(error: ClientError, timeout: float | None) -> Exception:
    code = error.code or ""
    if "TransactionTimedOut" in code or "LockClientStopped" in code:
        return LimitError(f"The query was stopped after {timeout or 0:g} s. Raise --timeout.")
    if code.endswith("AccessMode") or "read access mode" in str(error.message).lower():
        return InputError("The query would change the database. If you mean to, give --write.")
    if code.endswith("ParameterMissing"):
        return InputError(f"{error.message}. Give each as --param NAME=VALUE.")
    return InputError(f"Neo4j refused the query: {error.message}")


def _plain(value: Any) -> Any:
    """A node or relationship becomes its properties, and a path the list of both."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Entity | dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | Point):
        return [_plain(entry) for entry in value]
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(entity for step in steps for entity in step)])
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)
