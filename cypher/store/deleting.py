"""Deleting a collection, and clearing what an interrupted writer left."""

from collections.abc import Iterable
from typing import Any

from dendrograph.cypher.analysis.catalogue import describe
from dendrograph.cypher.database import Database
from dendrograph.cypher.store.writer import BATCH, Writer, batches, writing
from dendrograph.engine.progress import Advance, task


def delete(database: Database, names: Iterable[str]) -> None:
    """Delete collections, and every shared node that nothing else refers to."""
    # Before the lock, so that one wrong name changes nothing.
    names = [describe(database, name)["name"] for name in names]
    with writing(database) as writer:
        for name in names:
            writer.write("store/delete/hide", name=name)
        clear_pending(writer)


def clear_pending(writer: Writer) -> None:
    """Remove all that is pending. The `Pending` nodes go last, so a crash here is made good too."""
    while pending := writer.write("store/delete/claim"):
        with task("Deleting", sum(row["subtrees"] for row in pending) or None) as advance:
            for row in pending:
                token = row["token"]
                _repeat(writer, "private_links", token=token)
                _repeat(writer, "private_nodes", BATCH // 10, token=token, second=True)
                _repeat(writer, "private_nodes", BATCH // 10, token=token, second=False)
                _delete_subtrees(writer, token, advance)
                _repeat(writer, "links", token=token)
            _sweep(writer)
            for row in pending:
                writer.write("store/delete/finish", token=row["token"])


def _delete_subtrees(writer: Writer, token: str, advance: Advance) -> None:
    levels = [row["ids"] for row in writer.write("store/delete/subtree_ids", token=token)]
    ids = [subtree for level in levels for subtree in level]
    for part in batches(len(ids)):
        writer.write("store/delete/subtrees", token=token, rows=ids[part])
        advance(part.stop - part.start)


def _sweep(writer: Writer) -> None:
    _repeat(writer, "clique_links")
    [orphans] = writer.write("store/delete/orphan_clusters")
    for part in batches(len(orphans["ids"]), orphans["sizes"]):
        writer.write("store/delete/clusters", rows=orphans["ids"][part])
    _repeat(writer, "items")


def _repeat(writer: Writer, name: str, limit: int = 4 * BATCH, **parameters: Any) -> None:
    while writer.write(f"store/delete/{name}", limit=limit, **parameters)[0]["done"] == limit:
        pass
