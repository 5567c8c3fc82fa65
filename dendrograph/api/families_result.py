"""What `families` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pandas import DataFrame

from dendrograph.api.dendrogram import Dendrogram
from dendrograph.api.frames import SHOWN_ROWS, frame
from dendrograph.api.result import Result
from dendrograph.cypher.store.request import Request
from dendrograph.engine.core.run import Run
from dendrograph.engine.families import rows
from dendrograph.engine.families.analysis import Aggregate, Analysis, only
from dendrograph.engine.families.reduction import Reduction
from dendrograph.engine.families.sources import tree_at
from dendrograph.loaders.families.cliques import clique_graph
from dendrograph.loaders.families.options import FamilyOptions, Numbers

if TYPE_CHECKING:
    from dendrograph.cypher.store.writer import Pending


class Families(Result):
    """A collection with its reductions, aggregates, families and relevance.

    Methods choose an aggregate or a reduction by `tau`, `aspect_ratio` and `condition`. An
    aggregate sums over whatever is not named, so naming nothing gives the overall one.

    Attributes
    ----------
    analysis
        Every reduction and aggregate, as arrays.

    Examples
    --------
    >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
    >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
    >>> found
    <Families 'table-dinf-centroid': 1 family holds 2 of 3 items>
    """

    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run)
        self.analysis = analysis

    def families(self, loose: bool = False, **which: Any) -> DataFrame:
        """Return an aggregate's families, largest first; with `loose`, those at `share`.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.families().members.tolist()
        [['fin=a', 'fin=b']]
        """
        return frame(self.family_rows(self.aggregate(**which), loose), ["members", "size"])

    def relevance(self, **which: Any) -> DataFrame:
        """Return the relevance of each parameter, then of each combination, best first.

        Examples
        --------
        >>> table = {"fin": list("aabb"), "paint": list("xyxy"), "heat": [10, 11, 20, 21]}
        >>> found = dg.families(table, parameters="fin,paint", outcomes="heat", tau=0.2)
        >>> found.relevance()[["parameters", "relevance", "contrast"]]
             parameters  relevance  contrast
        0         [fin]        1.0       1.0
        1       [paint]       -0.5      -0.5
        2  [fin, paint]        NaN       NaN
        """
        return DataFrame(self.relevance_rows(self.aggregate(**which)))

    def groups(self, tau: Numbers | None = None) -> DataFrame:
        """Return the number of groups for each aspect ratio at `tau`, or at many round thresholds.

        `groups` is the mean over conditions, and `joined` the share of pairs in one clique.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.groups([0.05, 0.1, 0.5]).groups.tolist()
        [3.0, 2.0, 1.0]
        """
        taus = FamilyOptions(tau).taus.get("", [])
        return DataFrame(rows.group_rows(self.run.collection, self.analysis, taus))

    def matrix(self, ordered: bool = True, **which: Any) -> DataFrame:
        """Return an aggregate's Λ: in how many reductions each pair shares a clique.

        If `ordered`, every family is one block.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=[0.05, 0.2])
        >>> found.matrix()
               fin=a  fin=b  fin=c
        fin=a    2.0    1.0    0.0
        fin=b    1.0    2.0    0.0
        fin=c    0.0    0.0    2.0
        """
        adjacency = self.aggregate(**which).adjacency
        if not ordered:
            return DataFrame(adjacency.matrix(), self.items, self.items)
        order = adjacency.order()
        labels = [self.items[item] for item in order]
        return DataFrame(adjacency.among(order).matrix(), labels, labels)

    def cliques(self, **which: Any) -> DataFrame:
        """Return a reduction's cliques, largest first, with their diameters.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.cliques()
                  members  size  diameter
        0  [fin=a, fin=b]     2  0.090909
        1         [fin=c]     1  0.000000
        """
        return DataFrame(rows.clique_rows(self.reduction(**which), self.items))

    def clique_graph(self, **which: Any) -> Any:
        """Return a reduction as a networkx graph. A node has its `clique` and its parameters.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> list(found.clique_graph().edges)
        [('fin=a', 'fin=b')]
        """
        return clique_graph(self.items, self.reduction(**which), self.analysis.design.levels)

    def aggregate(
        self,
        tau: float | None = None,
        aspect_ratio: str | int | None = None,
        condition: str | None = None,
    ) -> Aggregate:
        """Return the aggregate whose reductions have these in common.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=[0.05, 0.2])
        >>> len(found.aggregate().reductions), len(found.aggregate(tau=0.2).reductions)
        (2, 1)
        """
        wanted = {"tau": tau, "aspect_ratio": aspect_ratio, "condition": condition}
        if all(value is None for value in wanted.values()):
            return self.analysis.aggregates[0]
        return only(self.analysis.aggregates, wanted, "aggregate")

    def reduction(
        self,
        tau: float | None = None,
        aspect_ratio: str | int | None = None,
        condition: str | None = None,
        tree: int | None = None,
    ) -> Reduction:
        """Return the one reduction that fits. `tree` is a dendrogram's place in the collection.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=[0.05, 0.2])
        >>> found.reduction(tau=0.2).clique.tolist()
        [0, 0, 1]
        """
        wanted = {"tau": tau, "aspect_ratio": aspect_ratio, "condition": condition, "tree": tree}
        return only(self.analysis.reductions, wanted, "reduction")

    def tree(self, reduction: Reduction) -> Dendrogram:
        """Return the dendrogram that a reduction cuts.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.tree(found.reduction()).height.round(3).tolist()
        [0.0, 0.0, 0.0, 0.091, 0.475]
        """
        return Dendrogram._of(tree_at(self.run.collection, reduction.tree))

    def family_rows(
        self, aggregate: Aggregate | None = None, loose: bool = False
    ) -> list[dict[str, Any]]:
        """Return `families` as plain dictionaries.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.family_rows()
        [{'members': ['fin=a', 'fin=b'], 'size': 2, 'levels': {'fin': ['a', 'b']}}]
        """
        aggregate = aggregate or self.aggregate()
        found = aggregate.loose if loose and self.analysis.share < 1 else aggregate.families
        return rows.family_rows(found, self.run.collection, self.analysis.design)

    def relevance_rows(self, aggregate: Aggregate | None = None) -> list[dict[str, Any]]:
        """Return `relevance` as plain dictionaries.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.relevance_rows()[0]["reason"]
        'no two configurations agree on it'
        """
        return rows.relevance_rows(aggregate or self.aggregate())

    def report(self) -> dict[str, Any]:
        """Return the whole analysis, ready for JSON.

        Examples
        --------
        >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
        >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
        >>> found.report()["families"]
        [['fin=a', 'fin=b']]
        """
        summary = self.summary() | {"exact": not self.run.collection.sample}
        return summary | rows.document(self.run.collection, self.analysis) | {"notes": self.notes}

    def _requests(
        self, name: str | None, study: str, replace: bool, store_all: bool
    ) -> list[Request]:
        return [Request(self.run, name, study, replace, store_all, self._write_analysis)]

    def _write_analysis(self, pending: Pending) -> None:
        from dendrograph.cypher.store.families import write_analysis

        write_analysis(pending, self.items, self.analysis)

    def _headline(self) -> str:
        return rows.headline(self.aggregate().families, len(self.items))

    def _tables(self) -> list[DataFrame]:
        ranking = [row for row in self.relevance_rows() if len(row["parameters"]) == 1]
        return [
            DataFrame(self.family_rows()[:SHOWN_ROWS]).map(rows.briefly),
            DataFrame(ranking, columns=["parameters", "relevance", "p_holm"]).map(rows.briefly),
        ]
