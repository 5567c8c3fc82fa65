"""The parts of a report: one for each collection, family analysis or comparison."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dendrograph.api.comparison import Comparison
from dendrograph.api.families_result import Families
from dendrograph.api.result import Result
from dendrograph.engine.families.rows import briefly
from dendrograph.engine.pictures.support import has_root
from dendrograph.plots.panels import collection_panels, comparison_panels, family_panels
from dendrograph.plots.sheets import Panel, sheet
from dendrograph.plots.trees import shown_support
from dendrograph.report import findings
from dendrograph.report.explorer import Explorer, collection_explorer, comparison_explorer
from dendrograph.report.figures import Picture, picture

_TABLE_ROWS = 500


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
    explorer = collection_explorer(result, found)
    if not isinstance(result, Families):
        words = findings.collection_findings(result.run, found)
        pictures = _pictures(collection_panels(result, support))
        return Section(result.name, words, result.notes, pictures, [], explorer)
    pictures = _pictures(family_panels(result))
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
    explorer = comparison_explorer(found, first, shown_support(first, support))
    answer = found.report(0)
    if not found.rooted or any(row["left_out"] for row in answer["collections"]):
        explorer.remarks.append(
            "The Cypher reads the collections as they are stored. If one was pruned or unrooted "
            "for this comparison, its frequencies there may differ."
        )
    pictures = _pictures(comparison_panels(found))
    tables = [_table("Collections", answer["collections"]), _table("Pairs", answer["pairs"])]
    words = findings.comparison_findings(found)
    title = f"{findings.some(found.names)} compared"
    return Section(title, words, found.notes, pictures, tables, explorer)


def _pictures(panels: list[Panel]) -> list[Picture]:
    return [picture(sheet([[panel]]), panel.name) for panel in panels]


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
    if value in (None, []) or value != value:
        return ""
    return (
        findings.number(value, *interval or ()) if isinstance(value, float) else str(briefly(value))
    )
