"""A connection to Neo4j that runs .cypher files and turns its failures into plain errors."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from dendrograph.cypher.server import process
from dendrograph.cypher.server.home import USER, Home
from dendrograph.cypher.statements import statement
from dendrograph.engine.errors import DatabaseError, InputError

Row = dict[str, Any]
Value = TypeVar("Value")
FORMAT = 1
RETRY_SECONDS = 10
_READ_ATTEMPTS = 20
_OLDEST_SERVER = (5, 26)

# Otherwise Python prints the driver's every retry beside our one message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Database:
    """One database on a server: the local one unless `uri` or DENDROGRAPH_URI names another.

    Attributes
    ----------
    home
        The local server's folder; None for any other server.
    """

    def __init__(
        self,
        uri: str | None = None,
        auth: Any = None,
        database: str | None = None,
        home: Home | None = None,
    ) -> None:
        uri = None if home else uri or os.environ.get("DENDROGRAPH_URI")
        self.home = home
        if uri:
            password = os.environ.get("NEO4J_PASSWORD")
            if auth is None and password:
                auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), password)
            self.name = database or os.environ.get("NEO4J_DATABASE") or None
        else:
            self.home = home or Home.current()
            uri = process.start(self.home, announce=home is None)
            auth, self.name = auth or (USER, self.home.password()), database or "neo4j"
        self.uri, self._auth = uri, auth
        self._driver = _driver(uri, auth)
        self._recognised = self._closed = False
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        self._driver.close()

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        """Return the rows of a .cypher file, named as in `analysis/collections`."""
        if not self._recognised:
            self.recognise()
        return self._transact(neo4j.READ_ACCESS, name, parameters)

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a .cypher file as one transaction. The caller holds the writer's lock."""
        return self._transact(neo4j.WRITE_ACCESS, name, parameters)

    def consistently(self, read: Callable[[], Value]) -> Value:
        """Return `read()`, repeated if a collection was deleted or replaced meanwhile.

        Neo4j lets a reader see each commit as it comes, so only this rules out half a collection.
        """
        for _ in range(_READ_ATTEMPTS):
            before = self._tokens()
            try:
                value = read()
            except Exception:
                if before <= self._tokens():
                    raise
            else:
                if before <= self._tokens():
                    return value
        raise DatabaseError("Collections kept being deleted during the reading. Try again.")

    def recognise(self) -> bool:
        """Tell whether this is a store of ours or still empty, and refuse any other database."""
        [found] = self._transact(neo4j.READ_ACCESS, "store/schema/recognise", {})
        stores = found["stores"]
        ours = len(stores) == 1 and stores[0].get("application") == "dendrograph"
        if ours and stores[0].get("format") != FORMAT:
            raise DatabaseError(
                f"The database at {self.uri} has format {stores[0].get('format')}, and this "
                f"version knows format {FORMAT}. Nothing was changed. Upgrade dendrograph."
            )
        if found["labels"] and not ours:
            raise DatabaseError(
                f"The database at {self.uri} holds somebody else's nodes under labels that "
                f"dendrograph uses ({', '.join(found['labels'])}). Nothing was changed. Choose an "
                "empty database with NEO4J_DATABASE, --uri or DENDROGRAPH_HOME."
            )
        self._recognised = True
        return ours

    @contextmanager
    def session(self, mode: str) -> Iterator[neo4j.Session]:
        """Open a session that sees all earlier writes, also on a cluster."""
        if self._closed:
            raise DatabaseError(
                "The graph is closed. Ask within its `with` block, or connect again."
            )
        with (
            self._explained(),
            self._driver.session(
                database=self.name,
                default_access_mode=mode,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                fetch_size=-1,
            ) as session,
        ):
            try:
                yield session
            except KeyboardInterrupt:
                # A session waits for its query before it closes, so cut the connections first.
                self._driver.close()
                self._driver = _driver(self.uri, self._auth)
                raise

    def _tokens(self) -> set[str]:
        return set(self._transact(neo4j.READ_ACCESS, "store/schema/tokens", {})[0]["tokens"])

    def _transact(self, mode: str, name: str, parameters: Row) -> list[Row]:
        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            result = transaction.run(statement(name), parameters)
            keys = result.keys()
            return [dict(zip(keys, tuple.__iter__(record), strict=True)) for record in result]

        with self.session(mode) as session:
            run = session.execute_read if mode == neo4j.READ_ACCESS else session.execute_write
            return run(work)

    def _greet(self) -> None:
        with self._explained():
            agent = self._driver.get_server_info().agent
        version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
        if version and (int(version[1]), int(version[2])) < _OLDEST_SERVER:
            raise DatabaseError(f"The server at {self.uri} is {agent}. Use Neo4j 5.26 or later.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise DatabaseError(self._explanation(error)) from None
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object!r} is not UTF-8 text. Type it anew.") from None

    def _explanation(self, error: Exception) -> str:
        code, home = getattr(error, "code", None) or "", self.home
        told = getattr(error, "message", None) or str(error)
        if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
            return f"The server at {self.uri} refused the user name or password. " + (
                f"Run `dendrograph db stop` and delete {home.password_file}; the next start "
                "makes a new password and keeps the data."
                if home
                else "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if isinstance(error, exceptions.DriverError):
            return f"The Neo4j server at {self.uri} does not answer. " + (
                f"Run the command again, which restarts it. Its log is {home.log}."
                if home
                else "Start it or correct the address; with neither --uri nor DENDROGRAPH_URI, "
                "the local server is used."
            )
        if code.endswith("DatabaseNotFound"):
            return f"The server at {self.uri} has no database {self.name!r}. Set NEO4J_DATABASE."
        if "OutOfMemory" in code or "MemoryLimit" in code:
            where = f"in {home.folder / 'settings.conf'}" if home else "on the server"
            return f"Neo4j ran out of memory. Raise server.memory.heap.max_size {where}."
        if home and (shortage := home.shortage(0)):
            return shortage
        cure = (
            f"\nRun `dendrograph db stop` and try again. Its logs are in {home.log.parent}."
            if home
            else ""
        )
        return f"Neo4j at {self.uri} failed: {told}{cure}"


def _driver(uri: str, auth: Any) -> neo4j.Driver:
    if "@" in uri:  # The address is not repeated here, since it may hold a password.
        raise InputError(
            "Leave the user and password out of the server's address, and set NEO4J_USERNAME and "
            "NEO4J_PASSWORD."
        )
    try:
        return neo4j.GraphDatabase.driver(
            uri,
            auth=auth,
            connection_timeout=10,
            max_transaction_retry_time=RETRY_SECONDS,
            initial_retry_delay=0.05,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (exceptions.ConfigurationError, ValueError):
        raise InputError(
            f"{uri!r} is not the address of a Neo4j server. Write it as bolt://host:7687 or "
            "neo4j+s://host."
        ) from None
