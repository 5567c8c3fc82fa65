"""The clusters of a stored collection, as rows."""

from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store.loading import load_run, load_table
from dendrograph.engine.trees.rows import cluster_rows, subtree_rows


def stored_cluster_rows(
    database: Database, name: str, contrasts: bool, most: int | None, uncertain: bool
) -> list[Row]:
    """Return the clusters, commonest first, or the subtrees with all four `contrasts`."""
    if not contrasts:
        table = load_table(database, name)
        return cluster_rows(table.take(~table.certain) if uncertain else table, most)
    run = load_run(database, name, details=False)
    collection = run.collection
    everywhere = collection.count[collection.dag.items :] >= collection.total * (1 - 1e-12)
    skipped = int(everywhere.sum()) if uncertain else 0  # They come first.
    return subtree_rows(run, most and most + skipped)[skipped:]
