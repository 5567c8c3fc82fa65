"""Storing runs as collections, which appear together and whole, or not at all."""

import json
import math
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import blake2b
from typing import NamedTuple

from dendrograph.cypher.analysis.catalogue import find
from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store import budget
from dendrograph.cypher.store.clusters import write_items, write_table, write_ties
from dendrograph.cypher.store.deleting import clear_pending
from dendrograph.cypher.store.request import Request
from dendrograph.cypher.store.subtrees import Subtrees
from dendrograph.cypher.store.writer import Pending, Writer, vanished, writing
from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.counts import count_text
from dendrograph.engine.errors import DatabaseError, InputError
from dendrograph.engine.identity import canonical, cluster_id
from dendrograph.engine.progress import note
from dendrograph.engine.version import VERSION


class Placement(NamedTuple):
    """The name that a run gets, and whether the same run is there already."""

    name: str
    repeated: bool


def add(database: Database, requests: Sequence[Request]) -> list[Placement]:
    """Store runs. Those that they replace stay visible until all the new ones are."""
    for request in requests:  # Before the lock, so that a refusal waits for no other writer.
        _check(database, request)
    with writing(database) as writer:
        if writer.leftovers:
            clear_pending(writer)
        placements = [_placement(database, request) for request in requests]
        new = {p.name: r for p, r in zip(placements, requests, strict=True) if not p.repeated}
        if new:
            _store(writer, new)
    return placements


def foreseen_name(database: Database, request: Request) -> str:
    """Return the name that `add` would give now, or raise whatever would stop it."""
    _check(database, request)
    return _placement(database, request).name


def _check(database: Database, request: Request) -> None:
    request.check_keys()
    if request.store_all:
        budget.check_store_all(database, request)


def _placement(database: Database, request: Request) -> Placement:
    name, study = request.wanted_name, canonical(request.study)
    names = [name]
    if request.name is None and not request.replace:
        suffix = blake2b(f"{request.fingerprint} {study}".encode(), digest_size=8).hexdigest()
        names += [f"{name}-{suffix[:6]}", f"{name}-{suffix}"]
    holders = {candidate: find(database, candidate) for candidate in names}
    for candidate, holder in holders.items():
        if holder and holder["study"] == study and _is_same_run(holder, request):
            return Placement(candidate, not (request.replace or _holds_less(holder, request)))
    for candidate, holder in holders.items():
        if holder is None or request.replace:
            return Placement(candidate, False)
    assert holder
    raise InputError(
        f"The name {name!r} is taken by another run, in the study {holder['study']!r}. Choose "
        "another --name, or give --replace."
    )


def _is_same_run(holder: Row, request: Request) -> bool:
    """A comparison unroots a run and leaves its fingerprint as it was."""
    root_item = request.run.listed and request.run.listed.root_item
    return (holder["fingerprint"], holder.get("root_item")) == (request.fingerprint, root_item)


def _holds_less(holder: Row, request: Request) -> bool:
    """Tell whether the same run was stored with fewer dendrograms, or without its instances."""
    run = request.run
    if holder["stored"] < run.dendrograms:
        return request.store_all
    return bool(run.listed and run.listed.instances and not holder["instances"])


def _store(writer: Writer, requests: dict[str, Request]) -> None:
    kept = {name: budget.storable(request) for name, request in requests.items()}
    budget.check_room(writer.database, kept.values())
    try:
        written = [_write(writer, name, request, *kept[name]) for name, request in requests.items()]
    except Exception as error:
        if not isinstance(error, DatabaseError):  # Then the next writer does it.
            clear_pending(writer)
        raise
    published = writer.write("store/add/publish", collections=written)
    if not published:
        raise vanished()
    if any(row["replaced"] for row in published):
        clear_pending(writer)
    for entry, (name, request) in zip(written, requests.items(), strict=True):
        run, (_, collection) = request.run, kept[name]
        if collection is not run.listed and not entry["properties"]["complete"]:
            more = " The cluster frequencies are those of them all." if run.exact else ""
            if run.collection.instances:
                more += " To keep each input tree with its branch lengths, give --store-all."
            note(f"{name} holds a sample of {collection.roots.size:,} dendrograms.{more}")


def _write(
    writer: Writer, name: str, request: Request, table: ClusterTable, collection: Collection
) -> Row:
    """Write a pending collection, and return what publishing it takes."""
    pending, run = Pending(writer), request.run
    write_items(pending, run, collection.height)
    write_table(pending, table)
    subtrees = Subtrees(pending, collection)
    subtrees.write()
    subtrees.write_instances()
    write_ties(pending, run)
    if run.forest:
        pending.write("store/add/forest", data=run.forest.pack(), lists=run.listed is None)
    if request.write_extras:
        request.write_extras(pending)
    properties = _properties(request, table, collection) | {"name": name}
    return {"token": pending.token, "study": canonical(request.study), "properties": properties}


def _properties(request: Request, table: ClusterTable, collection: Collection) -> Row:
    run = request.run
    low, high = (
        map(count_text, run.dendrograms_interval) if run.dendrograms_interval else (None, None)
    )
    stored, total = int(collection.roots.size), collection.total
    return {
        **{key: value for key, value in run.method.items() if key not in ("token", "study")},
        "kind": run.kind,
        "items": len(run.labels),
        "item_set": cluster_id(run.labels),
        "dendrograms": count_text(run.dendrograms),
        "dendrograms_low": low,
        "dendrograms_high": high,
        "log10_dendrograms": math.log10(run.dendrograms),
        "stored": stored,
        "total": int(total) if total.is_integer() and total < 2**53 else total,
        "complete": stored == run.dendrograms and low is None and run.kind != "random_ties",
        "sample": collection.sample,
        "exact": bool(run.exact),
        "floor": float(table.floor),
        "clusters": len(table),
        "subtrees": collection.subtrees,
        "scores": list(table.scores) or None,
        "rooted": collection.rooted,
        "root_item": collection.root_item,
        "outgroup": collection.outgroup,
        "notes": list(run.notes),
        "method": json.dumps(dict(run.method), ensure_ascii=False),
        "fingerprint": request.fingerprint,
        "version": VERSION,
        "created": datetime.now(UTC),
    }
