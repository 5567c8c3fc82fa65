"""The clusters of a reference dendrogram, and how well each collection supports them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.core.cluster_table import bit_items
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.trees.consensus import representative
from dendrograph.engine.trees.intervals import (
    CONTRASTS,
    S,
    Scores,
    as_frequencies,
    frequency_fields,
    share_interval,
)
from dendrograph.engine.trees.scoring import score_subtrees

MAX_ALTERNATIVES = 2_000


@dataclass(frozen=True, eq=False)
class Reference:
    """The tied dendrograms of the data as they are, and the most representative of them."""

    run: Run
    tree: Dendrogram

    @classmethod
    def of(cls, run: Run) -> "Reference":
        return cls(run, representative(run))

    @property
    def subtrees(self) -> int:
        return self.tree.parent.size - len(self.tree.labels)

    @cached_property
    def _alone(self) -> Collection:
        """The tree as a collection, whose subtrees are numbered as its nodes are."""
        return collect([self.tree])

    @cached_property
    def clusters(self) -> tuple[Bits, Ints]:
        """The tree's clusters by node, then the commonest others that ties allow.

        Also each one's row in `run.clusters`, or -1 if it lies below that table's floor.
        """
        table, bits = self.run.clusters, self._alone.clusters.bits[self._alone.cluster]
        rows = table.find_all(bits)
        others = table.ranking[~np.isin(table.ranking, rows)][:MAX_ALTERNATIVES]
        return np.concatenate([bits, table.bits[others]]), np.r_[rows, others]

    def with_scores(
        self, scores: Mapping[str, Floats], method: Mapping[str, Setting]
    ) -> "Reference":
        """Put scores of `clusters` into the run's table, and how they were made into its method."""
        table, rows = self.run.clusters, self.clusters[1]
        columns = {name: np.full(len(table), np.nan) for name in scores}
        for name, values in scores.items():
            columns[name][rows[rows >= 0]] = values[rows >= 0]
        table = replace(table, scores={**table.scores, **columns})
        run = replace(self.run, clusters=table, method={**self.run.method, **method})
        return replace(self, run=run)

    def _scores_in(self, run: Run) -> Scores:
        """Return the frequencies of `clusters` among replicates; past the tree's, `f_s` alone."""
        bits = self.clusters[0]
        scores = np.full((len(bits), len(CONTRASTS), 3), np.nan)
        scores[: self.subtrees] = score_subtrees(run, of=self._alone)
        if len(bits) > self.subtrees:
            rows = run.clusters.find_all(bits[self.subtrees :])
            shares = np.where(rows < 0, 0, run.clusters.frequency[rows])
            scores[self.subtrees :, S, 0] = shares
            if run.collection.sample:
                scores[self.subtrees :, S, 1:] = np.transpose(
                    share_interval(shares, run.collection.total)
                )
        return scores

    def rows(self, replicates: Run | None, extras: Mapping[str, Floats]) -> list[dict[str, Any]]:
        """Return a row for each of `clusters`, with its frequency under ties alone.

        The reference dendrogram's come first, smallest first.
        """
        scores = None if replicates is None else self._scores_in(replicates)
        table, labels = self.run.clusters, self.run.labels
        heights = self.tree.height[len(labels) :].tolist()
        columns = {name: values.tolist() for name, values in extras.items()}
        rows = []
        for place, (bits, known) in enumerate(zip(*self.clusters, strict=True)):
            members = [labels[item] for item in bit_items(bits).tolist()]
            in_tree = place < self.subtrees
            row: dict[str, Any] = {
                "members": members,
                "size": len(members),
                "in_reference": in_tree,
            }
            row["height"] = heights[place] if in_tree else None
            row["ties_f_s"] = float(table.frequency[known]) if known >= 0 else None
            if known >= 0 and table.low[known] >= 0:
                row["ties_f_s_interval"] = [float(table.low[known]), float(table.high[known])]
            if scores is not None:
                row |= frequency_fields(as_frequencies(scores[place]))
            rows.append(row | _with_intervals({k: v[place] for k, v in columns.items()}))
        return (
            sorted(rows[: self.subtrees], key=itemgetter("size", "members")) + rows[self.subtrees :]
        )


def _with_intervals(values: dict[str, float]) -> dict[str, Any]:
    """Turn `x_low` and `x_high` into `x_interval`, and NaN into None."""
    fields: dict[str, Any] = {}
    for name, value in values.items():
        if not name.endswith(("_low", "_high")):
            fields[name] = value if value == value else None
            if value == value and f"{name}_low" in values:
                fields[f"{name}_interval"] = [values[f"{name}_low"], values[f"{name}_high"]]
    return fields
