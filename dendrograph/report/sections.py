"""The parts of a report: one for each collection, family analysis or comparison."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from dendrograph import plots
from dendrograph.api.comparison import Comparison
from dendrograph.api.families_result import Families
from dendrograph.api.result import Result
from dendrograph.api.stability import Stability
from dendrograph.engine.families.rows import briefly
from dendrograph.engine.pictures.support import has_root
from dendrograph.plots import sheets
from dendrograph.plots.branches import PAGE_ROWS, tree_size
from dendrograph.plots.matrices import matrix_size
from dendrograph.plots.sheets import Panel
from dendrograph.plots.trees import shown_support
from dendrograph.report import findings
from dendrograph.report.explorer import (
    TREE_CAPTION,
    Explorer,
    collection_explorer,
    comparison_explorer,
)
from dendrograph.report.figures import Picture, picture

_TABLE_ROWS = 500
_CAPTIONS = {
    "dendrogram": TREE_CAPTION,
    "face-to-face": "The most representative dendrogram, and the one that differs most from it.",
    "two-collections": "The most representative dendrograms of the first two collections.",
    "cooccurrence": "Dark blocks are groups; a paler cell is a pair that is not always joined. "
    "The cut goes through the uncertain merges, if there are any.",
    "tie-sizes": "The sizes of the clusters that equal distances connect.",
    "f_g": "f_g: the share of dendrograms that hold the subtree, with the same shape.",
    "f_rg": "f_rg: the mean overlap of its parts with those of the best-matching subtree.",
    "f_s": "f_s: the share of dendrograms that hold its items as a cluster, in any shape.",
    "f_rs": "f_rs: the mean overlap of its items with those of the best-matching cluster.",
    "stability": "Clusters to the left depend on ties. Those low on the right depend on the data.",
    "cut-dendrogram": "The first reduction: merges to the right of the line are kept.",
    "clique-graph": "The same reduction as a graph. Items are numbered in the order of labels.",
    "aggregate": "The sum of all reductions, with the items in the order of their labels.",
    "families": "The same sum, sorted so that each family is one block.",
    "groups": "Where a line is flat, the result hardly depends on the choice of τ.",
    "relevance": "How much of the grouping each parameter explains. 0 is chance, and 1 is all.",
    "frequencies": "A cluster on the diagonal is as frequent in one collection as in the other.",
    "distances": "The diagonal is the variety within one collection.",
}


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class Section(NamedTuple):
    title: str
    findings: list[findings.Finding]
    notes: Sequence[str]
    pictures: list[Picture]
    tables: list[Table]
    explorer: Explorer


def collection_section(result: Result, support: str) -> Section:
    """Describe a collection, with its family analysis if it has one."""
    found = shown_support(result, support)
    explorer = collection_explorer(result, found, support)
    if not isinstance(result, Families):
        words, pictures = (
            findings.collection_findings(result.run, found),
            _pictures(result, support),
        )
        return Section(result.name, words, result.notes, pictures, [], explorer)
    names = ("cut-dendrogram", "clique-graph", "aggregate", "families", "groups", "relevance")
    pictures = _named(names, sheets.family_panels(result))
    tables = [
        _table("Families", result.family_rows()),
        _table("Relevance", result.relevance_rows()),
    ]
    if result.analysis.share < 1:
        title = f"Loose families, at a share of {result.analysis.share:g}"
        tables.insert(1, _table(title, result.family_rows(loose=True)))
    words = findings.family_findings(result)
    return Section(result.name, words, result.notes, pictures, tables, explorer)


def comparison_section(found: Comparison, support: str) -> Section:
    """Describe collections against each other."""
    first = found.result(found.names[0])
    support = support if has_root(first.run) else "f_s"
    explorer = comparison_explorer(found, first, shown_support(first, support), support)
    answer = found.report(0)
    if not found.rooted or any(row["left_out"] for row in answer["collections"]):
        explorer.remarks.append(
            "The Cypher reads the collections as they are stored. If one was pruned or unrooted "
            "for this comparison, its frequencies there may differ."
        )
    pictures = _named(
        ("frequencies", "distances", "two-collections"), sheets.comparison_panels(found)
    )
    tables = [_table("Collections", answer["collections"]), _table("Pairs", answer["pairs"])]
    words = findings.comparison_findings(found)
    title = f"{findings.some(found.names)} compared"
    return Section(title, words, found.notes, pictures, tables, explorer)


def _pictures(result: Result, support: str) -> list[Picture]:
    run, tree = result.run, partial(plots.dendrogram, result, support=support, rows=PAGE_ROWS)
    panels = [("dendrogram", Panel(tree, tree_size(result.items)))]
    if run.collection.roots.size > 1:
        facing = partial(plots.face_to_face, result, None, rows=PAGE_ROWS)
        panels.append(("face-to-face", Panel(facing, tree_size(result.items, sides=2))))
    if isinstance(result, Stability):
        panels += [("stability", panel) for panel in sheets.stability_panels(result)]
    if has_root(run):
        together = Panel(partial(plots.cooccurrence, result), matrix_size(result.items))
        panels.append(("cooccurrence", together))
    if run.ties:
        panels.append(("tie-sizes", Panel(partial(plots.tie_sizes, result))))
    if run.dendrograms > 1:
        panels += sheets.contrast_panels(result).items()
    return [picture(panel, name, _CAPTIONS[name]) for name, panel in panels]


def _named(names: Sequence[str], lines: list[list[Panel]]) -> list[Picture]:
    panels = (panel for line in lines for panel in line)
    return [
        picture(panel, name, _CAPTIONS[name]) for name, panel in zip(names, panels, strict=False)
    ]


def _table(title: str, rows: list[dict[str, Any]]) -> Table:
    """Show rows of an analysis, with each interval beside its estimate."""
    shown = rows[:_TABLE_ROWS]
    if len(rows) > len(shown):
        title += f" (the first {len(shown):,} of {len(rows):,})"
    filled = (key for row in shown for key, value in row.items() if value not in (None, []))
    keys = [key for key in dict.fromkeys(filled) if not key.endswith("_interval")]
    cells = [[_cell(row.get(key), row.get(f"{key}_interval")) for key in keys] for row in shown]
    return Table(title, [key.replace("_", " ") for key in keys], cells)


def _cell(value: Any, interval: Sequence[float] | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value == value:
        return (
            findings.share(value, *interval or ()) if interval or value < 1e3 else f"{value:,.0f}"
        )
    return "" if value in (None, []) or value != value else str(briefly(value))
