"""Writing a collection's subtrees, dendrograms and instances."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dendrograph.cypher.database import Row
from dendrograph.cypher.store.clusters import ensure_table, plain
from dendrograph.cypher.store.writer import Pending, batches, vanished
from dendrograph.engine.arrays import Bools, Ints
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.progress import task
from dendrograph.engine.query import quoted
from dendrograph.engine.trees.intervals import share_interval

NEWICK_ITEMS = 12  # Subtrees up to this size carry their Newick.


class Subtrees:
    """The subtrees of a collection, as the columns that the statements take."""

    def __init__(self, pending: Pending, collection: Collection) -> None:
        self.pending, self.collection = pending, collection
        self.items = collection.dag.items
        self.ids = np.array([digest.hex() for digest in collection.digests], object)
        self.cluster_ids = np.array(ensure_table(pending, collection.clusters), object)
        self.newick = _small_newicks(collection)

    def write(self) -> None:
        """Link the subtrees that are stored already, then make the rest, lowest first."""
        collection, write = self.collection, self.pending.writer.write_together
        old = np.array([cluster not in self.pending.new_clusters for cluster in self.cluster_ids])
        maybe_stored = self.items + np.flatnonzero(old[collection.cluster])
        new = np.arange(self.ids.size) >= self.items
        with task(f"Storing {collection.subtrees:,} subtrees", collection.subtrees) as advance:
            asked = [maybe_stored[part] for part in batches(maybe_stored.size)]
            linked = write("store/add/subtree_links", ((self._links(nodes), 0) for nodes in asked))
            for nodes, [found] in zip(asked, linked, strict=True):
                new[nodes[found["places"]]] = False
                advance(len(found["places"]))
            for made in write("store/add/subtrees", self._creations(new)):
                if not made:
                    raise vanished()
                advance(made[0]["done"])

    def write_instances(self) -> None:
        instances = self.collection.instances

        def row(position: int) -> Row:
            instance = instances[position]
            lengths = None if np.isnan(instance.lengths).all() else instance.lengths.tolist()
            own = {"position": position, "name": instance.name, "lengths": lengths}
            root = self.collection.roots[instance.root]
            return {"of": self.ids[root], "properties": {**instance.details, **own}}

        weights = [instance.lengths.size for instance in instances]
        self.pending.write_rows("store/add/instances", range(len(instances)), weights, row)

    def _links(self, nodes: Ints) -> Row:
        collection = self.collection
        count = collection.count[nodes]
        frequency = np.minimum(count / collection.total, 1)
        bounds = share_interval(frequency, collection.total) if collection.sample else None
        whole = (count == np.floor(count)).all() and collection.total < 2**53
        return {
            "token": self.pending.token,
            "items": self.items,
            "id": self.ids[nodes].tolist(),
            "size": collection.size[nodes].tolist(),
            "count": (count.astype(np.int64) if whole else count).tolist(),
            "frequency": frequency.tolist(),
            "low": bounds and bounds[0].tolist(),
            "high": bounds and bounds[1].tolist(),
            "height": plain(collection.height[nodes]),
        }

    def _creations(self, new: Bools) -> Iterator[tuple[Row, int]]:
        """Yield the batches that make the `new` nodes, each with the number it must wait for."""
        collection, dag = self.collection, self.collection.dag
        # The parents of a little-used child go together, or two batches would queue for its lock.
        uses = np.bincount(dag.child)[dag.child] * new.size + dag.child
        rarest = np.minimum.reduceat(uses, dag.start[:-1]) % new.size
        order = dag.items + np.lexsort((rarest, collection.size[dag.items :]))
        order = order[new[order]]
        made_by = np.full(new.size, -1)
        place = np.empty(new.size, np.int64)
        widths = np.diff(dag.start)
        for number, part in enumerate(
            batches(order.size, (10 * widths[order - dag.items]).tolist())
        ):
            nodes = order[part]
            made_by[nodes] = number
            width = widths[nodes - dag.items]
            before = np.cumsum(width) - width
            links = np.repeat(dag.start[nodes - dag.items] - before, width) + np.arange(width.sum())
            children = dag.child[links]
            stored = np.unique(children[made_by[children] != number])
            place[np.r_[stored, nodes]] = np.arange(stored.size + nodes.size)
            clusters, spans = np.unique(collection.cluster[nodes - dag.items], return_inverse=True)
            columns: dict[str, Any] = {
                "labels": [collection.labels[item] for item in stored[stored < dag.items]],
                "earlier": self.ids[stored[stored >= dag.items]].tolist(),
                "clusters": self.cluster_ids[clusters].tolist(),
                "spans": spans.tolist(),
                "nodes": collection.nodes[nodes].tolist(),
                "newick": self.newick[nodes].tolist(),
                "parent": np.repeat(place[nodes], width).tolist(),
                "child": place[children].tolist(),
            }
            yield self._links(nodes) | columns, int(made_by[stored].max()) + 1


def _small_newicks(collection: Collection) -> Any:
    """By node: its Newick with children in order of their least label, or None if it is large."""
    items, start, child = collection.dag
    texts = np.full(collection.size.size, None, object)
    texts[:items] = [quoted(label) for label in collection.labels]
    least = list(range(texts.size))
    for node in (items + np.flatnonzero(collection.size[items:] <= NEWICK_ITEMS)).tolist():
        children = child[start[node - items] : start[node - items + 1]].tolist()
        children.sort(key=least.__getitem__)
        least[node] = least[children[0]]
        texts[node] = f"({','.join([texts[u] for u in children])})"
    return texts
