"""Every dendrogram that ties allow, and how often each cluster occurs."""

from importlib import import_module
from typing import Any

from dendrograph.engine.version import VERSION as __version__  # noqa: F401

# Names load on first use, so that `--help` and a Cypher query wait for no numerical library.
_HOMES = {
    "DendrographError": "engine.errors",
    "InputError": "engine.errors",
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


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("dendrograph.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'dendrograph' has no attribute {name!r}")
    return getattr(import_module(f"dendrograph.{_HOMES[name]}"), name)
