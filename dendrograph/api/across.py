"""Questions across stored collections."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dendrograph.api.connected import Connected
from dendrograph.cypher.analysis.ad_hoc import DEFAULT_SECONDS, Answer
from dendrograph.cypher.analysis.choosing import Names, Where, choose_to_compare
from dendrograph.cypher.analysis.cookbook import find_recipe
from dendrograph.cypher.analysis.cooking import run_recipe

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.api.comparison import Comparison


class Across(Connected):
    """The part of `Graph` that compares collections and runs recipes."""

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
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> _ = graph.add(import_trees("(((a,b),x),c);"), "first")
        >>> _ = graph.add(import_trees("((a,b),c); ((a,c),b);"), "second")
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
        >>> from dendrograph import import_trees
        >>> graph = getfixture("graph")
        >>> _ = graph.add(import_trees("((a,b),(c,d)); (((a,b),c),d);"))
        >>> graph.recipe("joint_frequency", "a,b", {"c", "d"}).joint.tolist()
        [0.5]
        """
        from pandas import DataFrame

        answer = self.recipe_answer(
            name, *arguments, within=within, where=where, top=top, least=least, timeout=timeout
        )
        return DataFrame(answer.rows, columns=answer.columns)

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
        >>> getfixture("graph").recipe_answer("methods").rows
        []
        """
        settings = {"top": top, "least": least}
        recipe = find_recipe(name)
        return run_recipe(self.database, recipe, arguments, within, where, settings, timeout)
