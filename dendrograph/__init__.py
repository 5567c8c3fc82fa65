"""Every dendrogram that ties allow, and how often each cluster occurs.

The examples in the docstrings assume `import dendrograph as dg`, and `graph = dg.connect()`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dendrograph.engine.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from dendrograph import plots as plots
    from dendrograph.api.dendrogram import Dendrogram as Dendrogram
    from dendrograph.api.families import families as families
    from dendrograph.api.graph import Graph as Graph
    from dendrograph.api.graph import connect as connect
    from dendrograph.api.recipes import recipes as recipes
    from dendrograph.api.report import write_report as write_report
    from dendrograph.api.representatives import representatives as representatives
    from dendrograph.api.result import Result as Result
    from dendrograph.api.server import LocalServer as LocalServer
    from dendrograph.api.stability import stability as stability
    from dendrograph.api.survey import survey as survey
    from dendrograph.api.ties import ties as ties
    from dendrograph.api.trees import import_trees as import_trees
    from dendrograph.engine.errors import DatabaseError as DatabaseError
    from dendrograph.engine.errors import DendrographError as DendrographError
    from dendrograph.engine.errors import InputError as InputError
    from dendrograph.engine.errors import LimitError as LimitError

# Names load on first use, so that `--help` and a Cypher query wait for no numerical library.
_HOMES = {
    "DendrographError": "engine.errors",
    "InputError": "engine.errors",
    "LimitError": "engine.errors",
    "DatabaseError": "engine.errors",
    "Result": "api.result",
    "Dendrogram": "api.dendrogram",
    "LocalServer": "api.server",
    "ties": "api.ties",
    "survey": "api.survey",
    "representatives": "api.representatives",
    "connect": "api.graph",
    "Graph": "api.graph",
    "recipes": "api.recipes",
    "import_trees": "api.trees",
    "families": "api.families",
    "stability": "api.stability",
    "write_report": "api.report",
}


__all__ = [*_HOMES, "plots"]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("dendrograph.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'dendrograph' has no attribute {name!r}")
    return getattr(import_module(f"dendrograph.{_HOMES[name]}"), name)
