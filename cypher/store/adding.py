"""Storing a run as a collection, which appears whole or not at all."""

import json
import math
from collections.abc import Callable
from datetime import UTC, datetime
from hashlib import blake2b
from typing import NamedTuple

from dendrograph.cypher.analysis.catalogue import find
from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store import budget
from dendrograph.cypher.store.clusters import write_items, write_table, write_ties
from dendrograph.cypher.store.deleting import clear_pending
from dendrograph.cypher.store.subtrees import Subtrees
from dendrograph.cypher.store.writer import Pending, vanished, writing
from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.run import Run
from dendrograph.engine.counts import count_text
from dendrograph.engine.errors import DatabaseError, InputError, LimitError
from dendrograph.engine.identity import canonical, cluster_id
from dendrograph.engine.progress import note
from dendrograph.engine.version import VERSION

LONGEST_KEY = 8000  # Bytes. An index key holds a little more.


class Request(NamedTuple):
    """Where and how a run is to be stored."""

    name: str | None = None
    study: str = "default"
    replace: bool = False
    store_all: bool = False


class Placement(NamedTuple):
    """The name that a run gets, and whether the same run is there already."""

    name: str
    repeated: bool


def place(database: Database, run: Run, request: Request) -> Placement:
    """Choose the run's name, or raise whatever would keep it from being stored."""
    name = canonical(run.name if request.name is None else request.name)
    study = canonical(request.study)
    for what, text in (("--name", name), ("--study", study)):
        if not text.strip() or text != text.encode(errors="replace").decode():
            raise InputError(f"{what} {text!r} is blank or not text. Give another.")
    for text in (name, study, *run.labels, *run.same_as):
        if len(text.encode()) > LONGEST_KEY:
            raise LimitError(f"{text[:40]!r}... is over {LONGEST_KEY:,} bytes long. Shorten it.")
    if request.store_all:
        budget.check_store_all(database, run, announce=False)
    names, mark = [name], fingerprint(run)
    if request.name is None and not request.replace:
        suffix = blake2b(f"{mark} {study}".encode(), digest_size=8).hexdigest()
        names += [f"{name}-{suffix[:6]}", f"{name}-{suffix}"]
    holders = {candidate: find(database, candidate) for candidate in names}
    for candidate, holder in holders.items():
        if holder and (holder["fingerprint"], holder["study"]) == (mark, study):
            lacking = request.store_all and holder["stored"] < run.dendrograms
            return Placement(candidate, not (request.replace or lacking))
    for candidate, holder in holders.items():
        if holder is None or request.replace:
            return Placement(candidate, False)
    assert holder
    raise InputError(
        f"The name {name!r} is taken by another run, in the study {holder['study']!r}. Choose "
        "another --name, or give --replace."
    )


def add(
    database: Database,
    run: Run,
    request: Request,
    write_extras: Callable[[Pending], None] | None = None,
) -> str:
    """Store a run and return its name. One that it replaces stays visible until the new one is."""
    place(database, run, request)  # Before the lock, so that a refusal changes nothing.
    with writing(database) as writer:
        if writer.leftovers:
            clear_pending(writer)
        placement = place(database, run, request)
        if placement.repeated:
            return placement.name
        if request.store_all:
            budget.check_store_all(database, run, announce=True)
        table, collection = budget.storable(run, request.store_all, whole=bool(write_extras))
        budget.check_room(database, table, collection)
        pending = Pending(writer)
        try:
            _write(pending, run, table, collection)
            if write_extras:
                write_extras(pending)
        except Exception as error:
            if not isinstance(error, DatabaseError):  # Then the next writer does it.
                clear_pending(writer)
            raise
        properties = _properties(run, table, collection) | {"name": placement.name}
        study = canonical(request.study)
        published = pending.write("store/add/publish", study=study, properties=properties)
        if not published:
            raise vanished()
        if published[0]["replaced"]:
            clear_pending(writer)
    if collection is not run.listed and not properties["complete"]:
        kept = " The cluster frequencies are those of them all." if run.exact else ""
        if run.collection.instances:
            kept += " To keep each input tree with its branch lengths, give --store-all."
        note(f"{placement.name} holds a sample of {collection.roots.size:,} dendrograms.{kept}")
    return placement.name


def fingerprint(run: Run) -> str:
    """Return what two runs share if they are the same: their input and their options."""
    method = {key: value for key, value in run.method.items() if key != "source"}
    digest = blake2b(json.dumps([run.kind, method, run.labels], sort_keys=True).encode())
    if "checksum" not in method:
        digest.update(repr(sorted(run.clusters.ids)).encode())
        if held := run.listed:
            roots = [held.digests[root] for root in held.roots]
            digest.update(repr(sorted(zip(roots, held.weights.tolist(), strict=True))).encode())
    return digest.hexdigest()[:32]


def _write(pending: Pending, run: Run, table: ClusterTable, collection: Collection) -> None:
    write_items(pending, run, collection.height)
    write_table(pending, table)
    subtrees = Subtrees(pending, collection)
    subtrees.write()
    subtrees.write_instances()
    write_ties(pending, run)
    if run.forest:
        pending.write("store/add/forest", data=run.forest.pack(), lists=run.listed is None)


def _properties(run: Run, table: ClusterTable, collection: Collection) -> Row:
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
        "fingerprint": fingerprint(run),
        "version": VERSION,
        "created": datetime.now(UTC),
    }
