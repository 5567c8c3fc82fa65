"""Stored collections on common ground: the same items, under the same labels, rooted alike.

Those that are on it as they are stored are joined in Cypher. The others are loaded and pruned.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from dendrograph.cypher.analysis.catalogue import describe
from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store.members import member_bits
from dendrograph.engine.comparison.distances import robinson_foulds
from dendrograph.engine.comparison.items import Common, common_items, cut_short
from dendrograph.engine.comparison.summary import Summary
from dendrograph.engine.comparison.table import Column, join
from dendrograph.engine.errors import InputError
from dendrograph.engine.naming import listed

if TYPE_CHECKING:
    from dendrograph.engine.core.run import Run


def read_items(
    database: Database, names: Sequence[str]
) -> tuple[dict[str, Row], dict[str, list[str]]]:
    """Return some properties of each collection, and its items."""
    groups = database.read("analysis/comparing/collections", names=list(names))
    found = {a["name"]: (a, group["labels"]) for group in groups for a in group["abouts"]}
    if gone := [name for name in names if name not in found]:
        raise InputError(f"{listed(gone)} was deleted meanwhile. See `dendrograph list`.")
    return {name: found[name][0] for name in names}, {name: found[name][1] for name in names}


class Ground:
    """Some collections, and how each is brought to the items and rooting that all can share."""

    def __init__(
        self, database: Database, names: Sequence[str], same_items: bool, same: Mapping[str, str]
    ) -> None:
        self.database, self.names = database, tuple(names)
        self.abouts, items = read_items(database, names)
        self.common = common_items(items, same)
        self.rooted = all(about["rooted"] for about in self.abouts.values())
        _check_enough(self.common, self.rooted)
        if not same_items:
            _check_row_numbers(list(self.abouts.values()))
        self.root_item, self.outgroup = self._root()
        self._runs: dict[str, Run] = {}

    def run(self, name: str) -> Run:
        """Return one of the collections as it is on this ground."""
        from dendrograph.cypher.store.loading import load_run
        from dendrograph.engine.comparison.adapting import adapted

        if name not in self.abouts:
            raise InputError(f"{name!r} is not among those compared: {listed(self.names)}.")
        if name not in self._runs:
            run = load_run(self.database, name, details=False)
            if describe(self.database, name)["token"] != self.abouts[name]["token"]:
                raise InputError(f"{name!r} was replaced since the comparison. Compare again.")
            self._runs[name] = adapted(run, self.common.names[name], self.root_item, self.outgroup)
        return self._runs[name]

    def summary(self) -> Summary:
        stored = [name for name in self.names if self._as_stored(name)]
        read = self._stored_columns(stored)
        columns = [read[name] if name in read else self._column(name) for name in self.names]
        table = join(self.common.labels, self.rooted, columns)
        drawn = {
            number: self.run(self.names[number]).collection
            for number, column in enumerate(columns)
            if column.draws or column.floor
        }
        if len(stored) == len(self.names):
            items = len(self.common.labels)
            holders = self.database.read("analysis/comparing/subtrees", names=stored, items=items)
        else:
            from dendrograph.engine.comparison.subtrees import holder_counts

            holders = holder_counts([self.run(name).collection for name in self.names])
        abouts = self.abouts.values()
        return Summary(
            names=self.names,
            kinds=tuple(about["kind"] for about in abouts),
            left_out=self.common.left_out,
            table=table,
            robinson_foulds=robinson_foulds(table, columns, drawn),
            holders=holders,
            whole=tuple(about["complete"] and not about["sample"] for about in abouts),
            has_subtrees=self.rooted or self.outgroup,
            notes=self._notes(columns),
        )

    def _root(self) -> tuple[str | None, bool]:
        """Keep an outgroup on which all the unrooted collections agree."""
        if self.rooted:
            return None, False
        outgroups = {
            self.common.names[name].get(about["root_item"]) if about["outgroup"] else None
            for name, about in self.abouts.items()
            if not about["rooted"]
        }
        if len(outgroups) == 1 and None not in outgroups:
            return outgroups.pop(), True
        return self.common.labels[0], False

    def _as_stored(self, name: str) -> bool:
        about, names = self.abouts[name], self.common.names[name]
        same_items = not self.common.left_out[name] and list(names) == list(names.values())
        return same_items and about["root_item"] == self.root_item

    def _column(self, name: str) -> Column:
        run = self.run(name)
        table, draws = run.clusters, 0 if run.exact else run.collection.total
        return Column(table.bits, table.frequency, table.low, table.high, table.floor, draws)

    def _stored_columns(self, names: list[str]) -> dict[str, Column]:
        if not names:
            return {}
        [found] = self.database.read("analysis/comparing/clusters", names=names)
        number = {label: place for place, label in enumerate(self.common.labels)}
        bits = np.array([member_bits(members, number) for members in found["members"]])
        cluster = np.repeat(np.arange(len(bits)), list(map(len, found["cells"])))
        cells = np.array(list(chain.from_iterable(found["cells"])))
        columns = {}
        for place, name in enumerate(names):
            own, about = cells[:, 0] == place, self.abouts[name]
            _, frequency, low, high = cells[own].T
            draws = 0 if about["exact"] else about["total"]
            columns[name] = Column(bits[cluster[own]], frequency, low, high, about["floor"], draws)
        return columns

    def _notes(self, columns: Sequence[Column]) -> tuple[str, ...]:
        notes = [*self.common.notes, *_cut_short_hint(self.common)]
        if unrooted := [name for name, about in self.abouts.items() if not about["rooted"]]:
            notes.append(
                f"Splits are compared, each named by its smaller side, since {listed(unrooted)} "
                f"{'are' if len(unrooted) > 1 else 'is'} unrooted."
            )
        if len(kinds := dict.fromkeys(about["kind"] for about in self.abouts.values())) > 1:
            notes.append(f"A frequency means something else in each kind: {', '.join(kinds)}.")
        notes += [
            f"{name} may leave out clusters below {column.floor:.3g}. Those are unknown, not 0."
            for name, column in zip(self.names, columns, strict=True)
            if column.floor
        ]
        return tuple(notes)


def _cut_short_hint(common: Common) -> list[str]:
    options = [f"--same {shlex.quote(f'{a}={b}')}" for a, b in cut_short(common).items()]
    if not options:
        return []
    shown = " ".join(options[:10]) + " and so on" * (len(options) > 10)
    return [f"Some labels look cut short. If they are, match them with {shown}"]


def _check_enough(common: Common, rooted: bool) -> None:
    fewest = 3 if rooted else 4
    if len(common.labels) < fewest:
        has = "; ".join(
            f"{n} has {listed(rest[:2])}" for n, rest in common.left_out.items() if rest
        )
        raise InputError(
            " ".join(
                [
                    f"A comparison needs {fewest} common items, and these collections have "
                    f"{len(common.labels)}{f' ({has[:300]})' if has else ''}. Choose others, or "
                    "match their labels with --same OLD=NEW.",
                    *_cut_short_hint(common),
                ]
            )
        )


def _check_row_numbers(abouts: Sequence[Row]) -> None:
    numbered = [about["name"] for about in abouts if about["row_numbers"]]
    sources = {(a["checksum"] or a["name"], a["sheet"], a["transpose"]) for a in abouts}
    if numbered and len(sources) > 1:
        raise InputError(
            f"The items of {listed(numbered)} are only row numbers, and these collections come "
            "from different sources. If row 1 is the same thing in each, give --same-items."
        )
