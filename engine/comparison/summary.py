"""What a comparison found, as rows of plain Python values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.comparison.distances import spread, spreads
from dendrograph.engine.comparison.table import Joined

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Summary:
    """Some collections against each other.

    Attributes
    ----------
    left_out
        Each collection's items that are not common to all.
    holders
        For each set of `holders`: how many `subtrees` and `dendrograms` they alone have.
    whole
        Whether each collection lists all its dendrograms, and is not a sample.
    has_subtrees
        Whether the roots mean something.
    """

    names: tuple[str, ...]
    kinds: tuple[str, ...]
    left_out: Mapping[str, list[str]]
    table: Joined
    robinson_foulds: Floats
    holders: Sequence[Row]
    whole: tuple[bool, ...]
    has_subtrees: bool
    notes: tuple[str, ...]

    @cached_property
    def exact(self) -> bool:
        return bool(np.isnan(self.table.low).all() and np.isnan(self.robinson_foulds[..., 1]).all())

    @cached_property
    def spreads(self) -> Floats:
        return spreads(self.table)

    def headline(self) -> str:
        totals = self.totals()
        many = len(self.names) > 2
        counts = [
            f"{totals['shared']:,} shared{' by all' * many}",
            *[f"{totals['partial']:,} by some"] * many,
            f"{totals['private']:,} private to one",
            *[f"{totals['unknown']:,} hidden by a floor"] * bool(totals["unknown"]),
        ]
        return (
            f"{len(self.names):,} collections on {len(self.table.labels):,} common items hold "
            f"{totals['clusters']:,} {'clusters' if self.table.rooted else 'splits'}: "
            f"{', '.join(counts)}."
        )

    def totals(self) -> Row:
        """Count the clusters of each status, and what every collection holds."""
        table = self.table
        statuses = ("shared", "partial", "private", "unknown")
        everywhere = [row for row in self.holders if len(row["holders"]) == len(self.names)]
        subtrees = sum(row["subtrees"] for row in everywhere)
        totals = {
            "clusters": len(table),
            **{status: int((table.status == status).sum()) for status in statuses},
            "conflicting": int(table.conflicting.sum()),
            "shared_subtrees": subtrees if self.has_subtrees else None,
            "shared_dendrograms": sum(row["dendrograms"] for row in everywhere),
            "complete": all(self.whole),
        }
        if len(set(self.kinds)) == 1:  # Frequencies of different kinds have no common mean.
            totals |= _fields("spread", spread(table).tolist())
        return totals

    def collection_rows(self) -> list[Row]:
        table = self.table
        held, private = table.held.sum(axis=0), table.held[table.status == "private"].sum(axis=0)
        return [
            {"name": name, "kind": self.kinds[i], "left_out": self.left_out[name]}
            | {"clusters": int(held[i]), "private": int(private[i])}
            | _fields("robinson_foulds", self.robinson_foulds[i, i].tolist())
            for i, name in enumerate(self.names)
        ]

    def pair_rows(self) -> list[Row]:
        table, count = self.table, len(self.names)
        shared = _both(table.held, table.held)
        only = _both(table.held, table.frequency == 0)
        contradicted = _both(table.majority, table.rival >= 0)
        holds = np.zeros((len(self.holders), count))
        for place, row in enumerate(self.holders):
            holds[place, row["holders"]] = 1
        subtrees, dendrograms = (
            (holds.T * [row[what] for row in self.holders] @ holds).astype(np.int64).tolist()
            for what in ("subtrees", "dendrograms")
        )
        distance, apart = self.robinson_foulds.tolist(), self.spreads.tolist()
        return [
            {
                "a": self.names[a],
                "b": self.names[b],
                **_fields("robinson_foulds", distance[a][b]),
                **_fields("spread", apart[a][b]),
                "shared": shared[a][b],
                "only_a": only[a][b],
                "only_b": only[b][a],
                "conflicting": contradicted[a][b] + contradicted[b][a],
                "shared_subtrees": subtrees[a][b] if self.has_subtrees else None,
                "shared_dendrograms": dendrograms[a][b],
                "complete": self.whole[a] and self.whole[b],
            }
            for a, b in combinations(range(count), 2)
        ]

    def _chosen(self, status: str | None) -> Bools:
        """Tell which clusters have a status, or are `conflicting`."""
        if status is None:
            return np.ones(len(self.table), np.bool_)
        return self.table.conflicting if status == "conflicting" else self.table.status == status

    def cluster_rows(self, status: str | None = None, most: int | None = None) -> list[Row]:
        return [self._cluster_row(row) for row in np.flatnonzero(self._chosen(status))[:most]]

    def _cluster_row(self, row: int) -> Row:
        table, names = self.table, self.names
        frequency = [f if f == f else None for f in table.frequency[row].tolist()]
        answer = {
            "members": table.members(row),
            "size": int(table.size[row]),
            "status": str(table.status[row]),
            "difference": float(table.difference[row]),
            "f_s": dict(zip(names, frequency, strict=True)),
        }
        bounds = zip(names, table.low[row].tolist(), table.high[row].tolist(), strict=True)
        if intervals := {name: [low, high] for name, low, high in bounds if low == low}:
            low, high = (side[row] for side in table.bounds)
            widest = (high[:, None] - low)[~np.eye(len(names), dtype=np.bool_)].max()
            answer["difference_interval"] = [max(float(low.max() - high.min()), 0.0), float(widest)]
            answer["f_s_interval"] = intervals
        if table.conflicting[row]:
            rivals = table.rival[row]
            strength = np.where(rivals >= 0, table.frequency[rivals, np.arange(len(names))], 0)
            column = int(strength.argmax())
            answer |= {"rival": table.members(rivals[column]), "rival_in": names[column]}
        return answer


def flat(row: Row) -> Row:
    """Give each collection its own column: `f_s: {"a": 1}` becomes `f_s:a`."""
    cells: Row = {}
    for key, value in row.items():
        cells |= (
            {f"{key}:{k}": v for k, v in value.items()} if type(value) is dict else {key: value}
        )
    return cells


def _fields(name: str, estimate: Sequence[float]) -> Row:
    value, low, high = estimate
    return {name: value, f"{name}_interval": [low, high]} if low == low else {name: value}


def _both(first: Bools, second: Bools) -> list[list[int]]:
    """Count the rows that are true in a column of `first` and in a column of `second`."""
    counts: list[list[int]] = (first.T.astype(np.float64) @ second).astype(np.int64).tolist()
    return counts
