"""Reading a stored collection back as the run that it was."""

import json
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from dendrograph.cypher.analysis.catalogue import describe
from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store.clusters import COLUMNS
from dendrograph.cypher.store.members import member_bits
from dendrograph.engine.core.cluster_table import ClusterTable, bit_items
from dendrograph.engine.core.collection import Collection, Instance
from dendrograph.engine.core.run import Run, Tie
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.counts import parse_count
from dendrograph.engine.identity import item_key
from dendrograph.engine.progress import task
from dendrograph.engine.ties.forest import TieForest


def load_run(database: Database, name: str, *, details: bool = True) -> Run:
    """Return a stored run. Without `details` it lacks its instances and ties.

    Where a tie forest gives the dendrograms, they are not read from the graph.
    """
    with task(f"Loading {name}"):
        return database.consistently(lambda: _Loader(database, name, details).run())


def load_table(database: Database, name: str) -> ClusterTable:
    """Return a stored collection's clusters, ranked."""
    return database.consistently(lambda: _Loader(database, name, False).table())


class _Loader:
    def __init__(self, database: Database, name: str, details: bool) -> None:
        self.database, self.details = database, details
        self.about = describe(database, name)
        entries = self.read("items")[0]["entries"]
        entries.sort(key=lambda entry: entry[0])
        kept = {label: height for label, _, dropped, height in entries if not dropped}
        self.labels, self.item_heights = tuple(kept), np.array(list(kept.values()), np.float64)
        self.same_as = {label: first for label, first, *_ in entries if first is not None}
        self.number = {label: place for place, label in enumerate(self.labels)}

    def read(self, part: str) -> list[Row]:
        return self.database.read(f"store/load/{part}", name=self.about["name"])

    def run(self) -> Run:
        about, forest = self.about, None
        if packed := self.read("forest"):
            forest = TieForest.unpack(bytes(packed[0]["data"]), self.labels)
        low, high = about.get("dendrograms_low"), about.get("dendrograms_high")
        return Run(
            kind=about["kind"],
            name=about["name"],
            method=json.loads(about["method"]),
            clusters=self.table(),
            dendrograms=parse_count(about["dendrograms"]),
            dendrograms_interval=(parse_count(low), parse_count(high)) if low and high else None,
            listed=None if packed and packed[0]["lists"] else self.collection(),
            forest=forest,
            same_as=self.same_as,
            ties=tuple(map(self.tie, self.read("ties"))) if self.details else (),
            notes=tuple(about["notes"]),
        )

    def tie(self, row: Row) -> Tie:
        clusters = (bit_items(member_bits(members, self.number)) for members in row["clusters"])
        return Tie(row["height"], tuple(tuple(items.tolist()) for items in clusters))

    def table(self) -> ClusterTable:
        entries = [entry for row in self.read("clusters") for entry in row["entries"]]
        scores = self.about.get("scores", [])
        column: dict[str, Any] = {
            name: np.array([has.get(name) for has, _ in entries], np.float64)
            for name in (*COLUMNS, *scores)
        }
        return ClusterTable(
            labels=self.labels,
            bits=np.array([member_bits(x or has["bits"], self.number) for has, x in entries]),
            certain=np.array([has["certain"] for has, _ in entries]),
            floor=self.about["floor"],
            scores={name: column.pop(name) for name in scores},
            **column,
        ).ranked()

    def collection(self) -> Collection:
        about, items = self.about, len(self.labels)
        levels = self.read("subtrees")
        ids, heights, children = (
            list(chain.from_iterable(level[column] for level in levels))
            for column in ("ids", "heights", "children")
        )
        # Numbering by size and id makes whatever is drawn from it the same on every server.
        sizes = np.repeat(np.arange(len(levels)), [len(level["ids"]) for level in levels])
        order = np.lexsort((np.array(ids, "S32"), sizes))
        place = items + np.argsort(order)
        node: dict[Any, int] = {item_key(label)[0]: item for label, item in self.number.items()}
        node.update(zip(ids, place.tolist(), strict=True))
        width = np.fromiter(map(len, children), np.int64)
        child = np.fromiter(map(node.__getitem__, chain.from_iterable(children)), np.int32)
        child = child[np.lexsort((child, np.repeat(place, width)))]
        dag = Dag(items, np.r_[0, np.cumsum(width[order])], child)
        [tops] = self.read("dendrograms")
        roots = np.array([node[root] for root in tops["ids"]])
        weights = np.array(tops["counts"], np.float64)[np.argsort(roots)]
        roots.sort()
        height = np.r_[self.item_heights, np.array(heights)[order]]
        rows = self.read("instances") if self.details else []
        rows.sort(key=lambda row: row["instance"].pop("position"))
        shape: Row = {key: about.get(key) for key in ("sample", "rooted", "root_item", "outgroup")}
        bare = Collection(self.labels, dag, roots, weights, height, **shape)
        instances = (_instance(bare, node[row["of"]], row["instance"]) for row in rows)
        return replace(bare, instances=tuple(instances)) if rows else bare


def _instance(collection: Collection, root: int, properties: Row) -> Instance:
    name, lengths = properties.pop("name"), properties.pop("lengths", None)
    nodes = collection.dag.items + collection.nodes[root]
    lengths = np.array(lengths) if lengths else np.full(nodes, np.nan)
    return Instance(int(np.searchsorted(collection.roots, root)), name, lengths, properties)
