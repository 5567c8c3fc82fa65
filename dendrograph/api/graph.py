"""Stored collections."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from dendrograph.api.across import Across
from dendrograph.api.connected import frame
from dendrograph.cypher.analysis import catalogue
from dendrograph.cypher.analysis.choosing import Names, Where, choose
from dendrograph.cypher.analysis.frequency import frequency_rows
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.query import Query, parse_cluster

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.api.result import Result

Cluster = str | Iterable[str] | Query


def connect(uri: str | None = None, auth: Any = None, database: str | None = None) -> Graph:
    """Open the local database, fetching and starting its server if need be, or any other.

    Parameters
    ----------
    uri
        A Neo4j server, 5.26 or later. By default `DENDROGRAPH_URI`, or else the local one.
    auth
        The user name and password. By default `NEO4J_USERNAME` and `NEO4J_PASSWORD`.
    database
        By default `NEO4J_DATABASE`, or else the server's own default.

    Examples
    --------
    >>> _ = getfixture("graph")
    >>> with connect() as graph:
    ...     len(graph.collections())
    0
    """
    return Graph(Database(uri, auth, database))


class Graph(Across):
    """The collections in a Neo4j database. `connect` opens one."""

    def add(
        self,
        result: Result,
        name: str | None = None,
        study: str = "default",
        replace: bool = False,
        store_all: bool = False,
    ) -> str:
        """Store a result, whole or not at all, and return its name. A repeat changes nothing.

        Parameters
        ----------
        name
            By default the result's own, with a short hash if another run holds that.
        replace
            Replace another run that holds the name.
        store_all
            Store every dendrogram, even past the budget at which a sample is stored.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> graph.add(import_trees("((a,b),c);"), name="one", study="tiny")
        'one'
        """
        from dendrograph.cypher.store.adding import Request, add, place

        parts = [
            (each, Request(x, study, replace, store_all)) for each, x in result._stored_as(name)
        ]
        for each, request in parts[1:]:  # So that a clash of names stores none of them.
            place(self.database, each.run, request)
        names = [
            add(self.database, each.run, request, getattr(each, "write_extras", None))
            for each, request in parts
        ]
        return names[0]

    def load(self, name: str) -> Result:
        """Read a collection back, to export, draw or score it in memory.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> graph.load(graph.add(import_trees("((a,b),c); ((a,c),b);"))).count
        2
        """
        from dendrograph.api.result import Result
        from dendrograph.cypher.store.loading import load_run

        run = load_run(self.database, name)
        if "tau" not in run.method:
            return Result(run)
        from dendrograph.api.families import Families
        from dendrograph.cypher.store.families import load_analysis

        return Families(run, load_analysis(self.database, name, run.labels))

    def delete(self, *names: str) -> None:
        """Delete collections. What they share with others stays.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> graph.delete(graph.add(import_trees("((a,b),c);")))
        >>> len(graph.collections())
        0
        """
        from dendrograph.cypher.store.deleting import delete

        delete(self.database, names)

    def collections(self) -> DataFrame:
        """Return a row for each stored collection.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> _ = graph.add(import_trees("((a,b),c); ((a,c),b);"), name="two")
        >>> graph.collections()[["name", "items", "dendrograms"]]
          name  items dendrograms
        0  two      3           2
        """
        return frame(self.collection_rows(), ["name", "study"])

    def collection_rows(self) -> list[Row]:
        """Return `collections` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> getfixture("graph").collection_rows()
        []
        """
        return catalogue.collections(self.database)

    def show(self, name: str, members: int | None = None) -> Row:
        """Return how a collection was made, what it holds, and its ties.

        Parameters
        ----------
        members
            Give at most so many members of each tied cluster.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> graph.show(graph.add(import_trees("((a,b),c); ((a,c),b);")))["certain"]
        1
        """
        return catalogue.show(self.database, name, members)

    def clusters(self, name: str, contrasts: bool = False, most: int | None = None) -> DataFrame:
        """Return a collection's clusters, as `Result.clusters` does.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> graph.clusters(graph.add(import_trees("((a,b),c); ((a,c),b);"))).f_s.tolist()
        [1.0, 0.5, 0.5]
        """
        return frame(self.cluster_rows(name, contrasts, most), [])

    def cluster_rows(
        self, name: str, contrasts: bool = False, most: int | None = None, uncertain: bool = False
    ) -> list[Row]:
        """Return `clusters` as plain dictionaries; if `uncertain`, none that all dendrograms hold.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> name = graph.add(import_trees("((a,b),c); ((a,c),b);"))
        >>> [row["members"] for row in graph.cluster_rows(name, uncertain=True)]
        [['a', 'b'], ['a', 'c']]
        """
        from dendrograph.cypher.analysis.clusters import stored_cluster_rows

        return stored_cluster_rows(self.database, name, contrasts, most, uncertain)

    def frequency(
        self,
        *clusters: Cluster,
        within: Names | None = None,
        where: Where | None = None,
        common_items: bool = False,
        relaxed: bool = True,
    ) -> DataFrame:
        """Return the four frequencies of each cluster, a row for each collection.

        Parameters
        ----------
        clusters
            Each is a set, as `"a,b,c"` or labels in any container, or a subtree, as `"((a,b),c)"`.
        within
            The collections or studies to look in. By default, all.
        where
            Keep the collections that were made so, as in `{"linkage": "average"}`.
        common_items
            First prune the dendrograms, and the cluster, to the items that they all have.
        relaxed
            False leaves out `f_rg` and `f_rs`, which take longer.

        Raises
        ------
        InputError
            If no collection has one of the labels. Where only some lack it, their frequencies are
            null and `missing` names it.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> _ = graph.add(import_trees("((a,b),c); ((a,c),b);"), name="two")
        >>> graph.frequency({"a", "b"})[["collection", "f_g", "f_s", "f_rs"]].round(3)
          collection  f_g  f_s   f_rs
        0        two  0.5  0.5  0.833
        """
        rows = self.frequency_rows(
            *clusters, within=within, where=where, common_items=common_items, relaxed=relaxed
        )
        return frame(rows, [])

    def frequency_rows(
        self,
        *clusters: Cluster,
        within: Names | None = None,
        where: Where | None = None,
        common_items: bool = False,
        relaxed: bool = True,
    ) -> list[Row]:
        """Return `frequency` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> _ = graph.add(import_trees("((a,b),c); ((a,c),b);"))
        >>> graph.frequency_rows("b,c")[0]["status"]
        'absent'
        """
        if not clusters:
            raise InputError("Name a cluster, as in a,b,c or ((a,b),c).")
        queries = [parse_cluster(cluster) for cluster in clusters]
        names = choose(self.database, within, where)
        if not common_items:
            return frequency_rows(self.database, queries, names, relaxed)
        from dendrograph.cypher.analysis.common_frequency import common_frequency_rows

        return common_frequency_rows(self.database, queries, names, relaxed)

    def check(self) -> list[Row]:
        """Return the rules of the data model that the graph breaks, each with some examples.

        Examples
        --------
        >>> getfixture("graph").check()
        []
        """
        from dendrograph.cypher.store.checking import check

        return check(self.database)
