"""How much of a run is stored, and whether there is room for it."""

from dataclasses import replace

import numpy as np

from dendrograph.cypher.database import Database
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


def storable(run: Run, store_all: bool, whole: bool) -> tuple[ClusterTable, Collection]:
    """Return the cluster table and the dendrograms that go into the graph.

    `whole` keeps all of `run.collection`, for nodes that refer to its instances.
    """
    if store_all:
        return run.clusters, run.forest.collection() if run.forest else run.collection
    if whole or run.collection.subtrees <= STORED_SUBTREES:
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


def check_store_all(database: Database, run: Run, *, announce: bool) -> None:
    """Refuse to store every dendrogram if that cannot be done, or else say what it will cost."""
    import psutil
    from rich.filesize import decimal

    if run.dendrograms_interval:
        raise InputError(
            "--store-all needs an exact count, and these dendrograms were only estimated. Raise "
            "--budget, or leave --store-all out to store a sample."
        )
    subtrees = run.forest.subtree_bound if run.forest else run.collection.subtrees
    disk, memory = (
        int(min(subtrees, 1e15)) * each for each in (DISK_PER_SUBTREE, MEMORY_PER_SUBTREE)
    )
    cost = f"up to {subtrees:,.0f} subtrees" if subtrees < 1e15 else "over 10^15 subtrees"
    if subtrees < 1e15:
        cost += f", {decimal(disk)} of disk and {decimal(memory)} of memory"
    too_much = subtrees > 2**31 or memory > psutil.virtual_memory().total
    if too_much or (database.home and database.home.shortage(disk)):
        raise LimitError(
            f"Storing every dendrogram would take {cost}, which this machine cannot hold. Leave "
            "--store-all out: the cluster frequencies are stored all the same."
        )
    if announce:
        seconds = 1 + subtrees / SUBTREES_PER_SECOND
        note(f"Storing every dendrogram takes {cost}, and about {seconds:,.0f} s.")


def check_room(database: Database, table: ClusterTable, collection: Collection) -> None:
    """Refuse before writing, since a server that fills its disk shuts its database down."""
    label = 4 + sum(map(len, table.labels)) // len(table.labels)
    members = max(int(table.size.sum()), int(collection.clusters.size.sum()))
    lengths = sum(instance.lengths.size for instance in collection.instances)
    needed = collection.subtrees * DISK_PER_SUBTREE + 3 * (members * label + 8 * lengths)
    if database.home and (shortage := database.home.shortage(needed)):
        raise DatabaseError(f"Nothing was stored. {shortage}")
