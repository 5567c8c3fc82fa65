"""Questions across the stored collections."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from dendrograph.api.frames import frame
from dendrograph.cypher.analysis.ad_hoc import DEFAULT_SECONDS, Answer, run_query
from dendrograph.cypher.analysis.choosing import Names, Where, choose, choose_to_compare
from dendrograph.cypher.analysis.cookbook import find_recipe
from dendrograph.cypher.analysis.cooking import run_recipe
from dendrograph.cypher.analysis.frequency import frequency_rows
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.query import Query, parse_cluster

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.api.comparison import Comparison

Cluster = str | Iterable[str] | Query


class Questions:
    """The half of `Graph` that looks at many collections at once."""

    database: Database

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
        >>> _ = graph.add(dg.import_trees("((a,b),c); ((a,c),b);"), name="two")
        >>> graph.frequency({"a", "b"})[["collection", "f_g", "f_s", "f_rs"]].round(3)
          collection  f_g  f_s   f_rs
        0        two  0.5  0.5  0.833
        """
        rows = self.frequency_rows(
            *clusters, within=within, where=where, common_items=common_items, relaxed=relaxed
        )
        return frame(rows)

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
        >>> _ = graph.add(dg.import_trees("((a,b),c); ((a,c),b);"))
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

    def compare(
        self,
        *names: str,
        where: Where | None = None,
        same_items: bool = False,
        same: Mapping[str, str] | None = None,
    ) -> Comparison:
        """Compare two or more collections on their common items; as splits, if any is unrooted.

        Parameters
        ----------
        names
            Collections, or studies, which stand for each of theirs.
        where
            Keep the collections that were made so, as in `{"linkage": ["average", "ward"]}`.
        same_items
            Match row numbers between different sources.
        same
            Labels to read as others. Those that differ only by `_` and space match anyway.

        Raises
        ------
        InputError
            If there are too few common items, or they are row numbers of different sources.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees("(((a,b),x),c);"), "first")
        >>> _ = graph.add(dg.import_trees("((a,b),c); ((a,c),b);"), "second")
        >>> graph.compare("first", "second").clusters()[["members", "f_s:first", "f_s:second"]]
          members  f_s:first  f_s:second
        0  [a, b]        1.0         0.5
        1  [a, c]        0.0         0.5
        """
        from dendrograph.api.comparison import Comparison
        from dendrograph.cypher.analysis.compare import Ground

        def read() -> Comparison:
            chosen = choose_to_compare(self.database, names, where)
            return Comparison(Ground(self.database, chosen, same_items, same or {}))

        return self.database.consistently(read)

    def recipe(
        self,
        name: str,
        *arguments: Any,
        within: Names | None = None,
        where: Where | None = None,
        top: int | None = None,
        least: float | None = None,
        timeout: float | None = DEFAULT_SECONDS,
    ) -> DataFrame:
        """Run a recipe of the cookbook. `dendrograph.recipes()` lists them.

        Parameters
        ----------
        arguments
            The clusters, item or collections that the recipe asks for.
        within, where
            The collections or studies to look in, and how they must have been made.
        top, least
            How many rows to give, and the lowest frequency that counts, where a recipe takes them.
        timeout
            Stop it after so many seconds; None for no limit.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees("((a,b),(c,d)); (((a,b),c),d);"))
        >>> graph.recipe("joint_frequency", "a,b", {"c", "d"}).joint.tolist()
        [0.5]
        """
        answer = self.recipe_answer(
            name, *arguments, within=within, where=where, top=top, least=least, timeout=timeout
        )
        return frame(answer.rows, answer.columns)

    def recipe_answer(
        self,
        name: str,
        *arguments: Any,
        within: Names | None = None,
        where: Where | None = None,
        top: int | None = None,
        least: float | None = None,
        timeout: float | None = DEFAULT_SECONDS,
    ) -> Answer:
        """Return `recipe` as plain data: its `columns` and its `rows`.

        Examples
        --------
        >>> graph.recipe_answer("methods").rows
        []
        """
        settings = {"top": top, "least": least}
        recipe = find_recipe(name)
        return run_recipe(self.database, recipe, arguments, within, where, settings, timeout)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        write: bool = False,
        timeout: float | None = DEFAULT_SECONDS,
    ) -> DataFrame:
        """Run one Cypher statement. Nodes and relationships come as dictionaries of properties.

        Parameters
        ----------
        write
            Allow it to change the database.
        timeout
            Stop it after so many seconds; None for no limit.

        Examples
        --------
        >>> graph.cypher("RETURN $x + 1 AS y", parameters={"x": 1})
           y
        0  2
        """
        answer = self.cypher_answer(query, parameters, write, timeout)
        return frame(answer.rows, answer.columns)

    def cypher_answer(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        write: bool = False,
        timeout: float | None = DEFAULT_SECONDS,
    ) -> Answer:
        """Return `cypher` as plain data: its `columns`, its `rows` and its `changes`.

        Examples
        --------
        >>> graph.cypher_answer("RETURN 1 AS one").rows
        [{'one': 1}]
        """
        return run_query(self.database, query, parameters, write, timeout)
