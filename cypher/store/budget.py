"""How much of a run is stored, and whether there is room for it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import psutil

from dendrograph.cypher.database import Database
from dendrograph.cypher.store.request import Request
from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import DatabaseError, InputError, LimitError
from dendrograph.engine.progress import note
from dendrograph.engine.ties.forest import SAMPLE_DENDROGRAMS, SAMPLE_SUBTREES, STORED_SUBTREES
from dendrograph.engine.trees.selection import sample_of

MOST_CLUSTERS = 200_000  # Of a collection that is stored as a sample.
DISK_PER_SUBTREE = 900  # Bytes, with the transaction log.
MEMORY_PER_SUBTREE = 400
SUBTREES_PER_SECOND = 15_000


def storable(request: Request) -> tuple[ClusterTable, Collection]:
    """Return the cluster table and the dendrograms that go into the graph."""
    run = request.run
    if request.write_extras:  # They refer to the dendrograms of `run.collection` by place.
        return run.clusters, run.collection
    if request.store_all:
        subtrees = _all_subtrees(run)
        seconds = 1 + subtrees / SUBTREES_PER_SECOND
        note(f"Storing every dendrogram takes {_cost(subtrees)}, and about {seconds:,.0f} s.")
        return run.clusters, run.forest.collection() if run.forest else run.collection
    if run.collection.subtrees <= STORED_SUBTREES:
        return run.clusters, run.collection
    seed, draws = int(run.method.get("seed", 0)), SAMPLE_DENDROGRAMS
    if run.collection.sample:  # A sample of a sample may not claim more draws than it had.
        draws = min(draws, int(run.collection.total) // 4 + 1)
    sample = sample_of(run.collection, draws, seed)
    while sample.subtrees > 1.2 * SAMPLE_SUBTREES and draws > 1:
        draws = max(1, draws * SAMPLE_SUBTREES // sample.subtrees)
        sample = sample_of(run.collection, draws, seed)
    return _commonest(run.clusters), sample


def _commonest(table: ClusterTable) -> ClusterTable:
    if len(table) <= MOST_CLUSTERS:
        return table
    kept = table.take(table.frequency > np.sort(table.frequency)[-MOST_CLUSTERS - 1])
    return replace(kept, floor=max(table.floor, float(kept.frequency.min())))


def check_store_all(database: Database, request: Request) -> None:
    """Refuse to store every dendrogram if that cannot be done."""
    run = request.run
    if run.dendrograms_interval:
        raise InputError(
            "--store-all needs an exact count, and these dendrograms were only estimated. Raise "
            "--budget, or leave --store-all out to store a sample."
        )
    if request.write_extras and run.collection.roots.size < run.dendrograms:
        raise InputError(
            "These families come from a sample of the dendrograms, and are stored with that "
            "sample. Leave --store-all out."
        )
    subtrees = _all_subtrees(run)
    too_much = subtrees > 2**31 or subtrees * MEMORY_PER_SUBTREE > psutil.virtual_memory().total
    if too_much or (database.home and database.home.shortage(int(subtrees) * DISK_PER_SUBTREE)):
        raise LimitError(
            f"Storing every dendrogram would take {_cost(subtrees)}, which this machine cannot "
            "hold. Leave --store-all out: the cluster frequencies are stored all the same."
        )


def _all_subtrees(run: Run) -> float:
    return run.forest.subtree_bound if run.forest else run.collection.subtrees


def _cost(subtrees: float) -> str:
    from rich.filesize import decimal

    if subtrees >= 1e15:
        return "over 10^15 subtrees"
    disk, memory = (int(subtrees) * each for each in (DISK_PER_SUBTREE, MEMORY_PER_SUBTREE))
    return (
        f"up to {subtrees:,.0f} subtrees, {decimal(disk)} of disk and {decimal(memory)} of memory"
    )


def check_room(database: Database, kept: Iterable[tuple[ClusterTable, Collection]]) -> None:
    """Refuse before writing, since a server that fills its disk shuts its database down."""
    needed = 0
    for table, collection in kept:
        label = 4 + sum(map(len, table.labels)) // len(table.labels)
        members = max(int(table.size.sum()), int(collection.clusters.size.sum()))
        lengths = sum(instance.lengths.size for instance in collection.instances)
        needed += collection.subtrees * DISK_PER_SUBTREE + 3 * (members * label + 8 * lengths)
    if database.home and (shortage := database.home.shortage(needed)):
        raise DatabaseError(f"Nothing was stored. {shortage}")
