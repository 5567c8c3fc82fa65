"""A report that a reader can open anywhere."""

from collections.abc import Sequence
from contextlib import nullcontext

from dendrograph.api.comparison import Comparison
from dendrograph.api.graph import Graph, connect
from dendrograph.api.result import Result
from dendrograph.api.stability import Stability
from dendrograph.engine.errors import InputError
from dendrograph.loaders.outputs import PAGES, writable
from dendrograph.loaders.text import FilePath
from dendrograph.report.page import Page


def write_report(
    subjects: str | Result | Comparison | Sequence[str | Result | Comparison],
    out: FilePath,
    *,
    graph: Graph | None = None,
    support: str = "f_s",
    same_items: bool = False,
) -> None:
    """Write one HTML file that needs no network: findings, pictures, clusters and methods.

    Parameters
    ----------
    subjects
        Results, comparisons, or the names of stored collections or studies. Two or more stored
        collections are also compared; past six, only the comparison is drawn.
    out
        A file that ends in `.html`.
    graph
        Where names are looked up; by default, `connect()`.
    support
        The frequency that colours the trees: `f_s`, `f_rs`, `f_g` or `f_rg`.
    same_items
        As for `Graph.compare`.

    Examples
    --------
    >>> from pathlib import Path
    >>> out = Path("line.html")
    >>> dg.write_report(dg.ties([0, 1, 2, 9]), out)
    >>> "Ties allow 2 distinct dendrograms of the 4 items." in out.read_text("utf-8")
    True
    """
    path = writable(out, PAGES)
    given = (
        subjects if isinstance(subjects, Sequence) and not isinstance(subjects, str) else [subjects]
    )
    if not given or not all(isinstance(each, str | Result | Comparison) for each in given):
        raise InputError("A report is of collections, their names, families or comparisons.")
    page = Page(support)
    if names := [each for each in given if isinstance(each, str)]:
        with nullcontext(graph) if graph else connect() as opened:
            page.add_stored(opened, names, same_items)
    for each in given:
        if isinstance(each, Comparison):
            page.add_comparison(each)
            for name in each.names:  # As stored, for it was not made on the common items alone.
                page.describe_stored(Graph(each._ground.database), name)
        elif isinstance(each, Result):
            page.add_result(each)
            for part in each.collections.values() if isinstance(each, Stability) else [each]:
                page.describe(part)
    path.write_text(page.html(), "utf-8")
