"""Stored collections."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from dendrograph.api.frames import frame
from dendrograph.api.questions import Questions
from dendrograph.cypher.analysis import catalogue
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.api.result import Result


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
    >>> with dg.connect() as graph:
    ...     len(graph.collections())
    0
    """
    return Graph(Database(uri, auth, database))


class Graph(Questions):
    """The collections in a Neo4j database. The examples of its methods start from an empty one.

    Examples
    --------
    >>> graph = dg.connect()
    >>> graph.add(dg.import_trees("((a,b),c);"))
    'trees'
    >>> graph.close()
    """

    def __init__(self, database: Database) -> None:
        self.database = database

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
        >>> graph.add(dg.import_trees("((a,b),c);"), name="one", study="tiny")
        'one'
        """
        from dendrograph.api.result import Result
        from dendrograph.cypher.store.adding import add

        if not isinstance(result, Result):
            raise InputError(
                f"A {type(result).__name__} cannot be stored. Give what ties, import_trees, "
                "stability or families returns."
            )
        return add(self.database, result._requests(name, study, replace, store_all))[0].name

    def load(self, name: str) -> Result:
        """Read a collection back, to export, draw or score it in memory.

        Examples
        --------
        >>> graph.load(graph.add(dg.import_trees("((a,b),c); ((a,c),b);"))).count
        2
        """
        from dendrograph.api.result import Result
        from dendrograph.cypher.store.loading import load_run

        def read() -> Result:
            run = load_run(self.database, name)
            if "tau" not in run.method:
                return Result(run)
            from dendrograph.api.families import Families
            from dendrograph.cypher.store.families import load_analysis

            analysis = load_analysis(self.database, run.name, run.labels)
            return Families(run, analysis) if analysis else Result(run)

        return self.database.consistently(read)

    def delete(self, *names: str) -> None:
        """Delete collections. What they share with others stays.

        Examples
        --------
        >>> graph.delete(graph.add(dg.import_trees("((a,b),c);")))
        >>> len(graph.collections())
        0
        """
        from dendrograph.cypher.store.deleting import delete

        delete(self.database, names)

    def collections(self) -> DataFrame:
        """Return a row for each stored collection.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees("((a,b),c); ((a,c),b);"), name="two")
        >>> graph.collections()[["name", "items", "dendrograms"]]
          name  items dendrograms
        0  two      3           2
        """
        return frame(self.collection_rows(), ["name", "study"])

    def collection_rows(self) -> list[Row]:
        """Return `collections` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> graph.collection_rows()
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
        >>> graph.show(graph.add(dg.import_trees("((a,b),c); ((a,c),b);")))["certain"]
        1
        """
        return catalogue.show(self.database, name, members)

    def clusters(self, name: str, contrasts: bool = False, most: int | None = None) -> DataFrame:
        """Return a collection's clusters, as `Result.clusters` does.

        Examples
        --------
        >>> graph.clusters(graph.add(dg.import_trees("((a,b),c); ((a,c),b);"))).f_s.tolist()
        [1.0, 0.5, 0.5]
        """
        return frame(self.cluster_rows(name, contrasts, most))

    def cluster_rows(
        self, name: str, contrasts: bool = False, most: int | None = None, uncertain: bool = False
    ) -> list[Row]:
        """Return `clusters` as plain dictionaries; if `uncertain`, none that all dendrograms hold.

        Examples
        --------
        >>> name = graph.add(dg.import_trees("((a,b),c); ((a,c),b);"))
        >>> [row["members"] for row in graph.cluster_rows(name, uncertain=True)]
        [['a', 'b'], ['a', 'c']]
        """
        from dendrograph.cypher.analysis.clusters import stored_cluster_rows

        return stored_cluster_rows(self.database, name, contrasts, most, uncertain)

    def check(self) -> list[Row]:
        """Return the rules of the data model that the graph breaks, each with some examples.

        Examples
        --------
        >>> graph.check()
        []
        """
        from dendrograph.cypher.store.checking import check

        return check(self.database)

    def close(self) -> None:
        """Close the connection. The local server goes on running.

        Examples
        --------
        >>> dg.connect().close()
        """
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
