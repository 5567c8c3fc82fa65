"""One writer at a time, and the pending collection that it builds."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import neo4j

from dendrograph.cypher.database import FORMAT, Database, Row
from dendrograph.cypher.statements import statement
from dendrograph.engine.errors import DatabaseError
from dendrograph.engine.progress import task

BATCH = 1500  # Larger transactions cost the server more for each row.
BATCH_WEIGHT = 200_000  # The list entries in one batch, where rows hold lists.
THREADS = 2
_SCHEMA = (
    "study_name",
    "collection_name",
    "item_label",
    "item_spelling",
    "cluster_id",
    "subtree_id",
)


class Writer:
    """The holder of the lock on `Store`.

    Attributes
    ----------
    leftovers
        Whether an earlier writer left something pending.
    """

    def __init__(self, database: Database, lock: neo4j.Transaction) -> None:
        self.database, self._lock = database, lock
        with task("Waiting for the write lock"):
            self.leftovers = bool(lock.run(statement("store/schema/lock")).single(True)["pending"])

    def check_lock(self) -> None:
        self._lock.run(statement("store/schema/still_locked")).consume()

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a .cypher file as one transaction, if the lock is still held."""
        self.check_lock()
        return self.database.write(name, **parameters)

    def write_together(self, name: str, jobs: Iterable[tuple[Row, int]]) -> Iterator[list[Row]]:
        """Run a file once for each job, a few at a time, and yield the results in order.

        A job is its parameters and the number of earlier jobs that must have ended first.
        """
        with ThreadPoolExecutor(THREADS) as pool:
            running: list[Future[list[Row]]] = []
            for number, (parameters, after) in enumerate(jobs):
                while len(running) > min(THREADS - 1, number - after):
                    yield running.pop(0).result()
                self.check_lock()
                running.append(pool.submit(self.database.write, name, **parameters))
            for job in running:
                yield job.result()


class Pending:
    """A collection that is being written. Its statements find it as `(:Pending {token: $token})`.

    Attributes
    ----------
    new_clusters
        The ids of the clusters that were made for it. No stored subtree spans them.
    """

    def __init__(self, writer: Writer) -> None:
        self.writer, self.token = writer, str(uuid.uuid4())
        self.new_clusters: set[str] = set()
        self.write("store/add/begin")

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.writer.write(name, token=self.token, **parameters)

    def write_rows(
        self,
        name: str,
        rows: Sequence[Any],
        weights: Iterable[int] | None = None,
        make: Callable[[Any], Any] | None = None,
        **parameters: Any,
    ) -> list[Row]:
        """Send `rows` as `$rows`, in batches that `weights` keep small.

        With `make`, each row is made from its entry just before it is sent. A statement that
        returns `done` must count every row.
        """
        results = []
        with task(f"Storing {name.rpartition('/')[2].replace('_', ' ')}", len(rows)) as advance:
            for part in batches(len(rows), weights):
                batch = list(map(make, rows[part]) if make else rows[part])
                results += self.write(name, rows=batch, **parameters)
                if results and results[-1].get("done", len(batch)) != len(batch):
                    raise vanished()
                advance(len(batch))
        return results


def batches(rows: int, weights: Iterable[int] | None = None) -> Iterator[slice]:
    begin = load = 0
    for row, weight in enumerate([0] * rows if weights is None else weights):
        if row - begin == BATCH or (load and load + weight > BATCH_WEIGHT):
            yield slice(begin, row)
            begin, load = row, 0
        load += weight
    if rows:
        yield slice(begin, rows)


def vanished() -> DatabaseError:
    return DatabaseError(
        "Nodes of the collection were deleted while it was being stored, so it was not stored. "
        "Run `dendrograph db check`, then the command again."
    )


@contextmanager
def writing(database: Database) -> Iterator[Writer]:
    """Hold the lock in an open transaction. It goes with the connection if this process dies."""
    if not database.recognise():
        _create_schema(database)
    with database.session(neo4j.WRITE_ACCESS) as session:
        yield Writer(database, session.begin_transaction(timeout=0))


def _create_schema(database: Database) -> None:
    """`Store` comes last, so it is there only if the rest is."""
    with task("Preparing the database"):
        for name in ("store_application", *_SCHEMA):
            try:
                database.write(f"store/schema/{name}")
            except DatabaseError:  # IF NOT EXISTS fails if another process adds it meanwhile.
                database.write(f"store/schema/{name}")
        database.write("store/schema/await_indexes")
        database.write("store/schema/create_store", format=FORMAT)
