"""The one file that a report is."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from dendrograph.api.comparison import Comparison
from dendrograph.api.graph import Graph
from dendrograph.api.result import Result
from dendrograph.cypher.analysis.catalogue import describe, select
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note, task
from dendrograph.engine.version import VERSION
from dendrograph.report.methods import collection_methods, comparison_methods
from dendrograph.report.sections import Section, collection_section, comparison_section

MOST_SECTIONS = 6


class Page:
    """The sections and the paragraphs on methods, as they are gathered."""

    def __init__(self, support: str) -> None:
        self.support = support
        self.sections: list[Section] = []
        self.methods: list[tuple[str, str]] = []
        self.notes: list[str] = []

    def add_stored(self, graph: Graph, names: Sequence[str], same_items: bool) -> None:
        chosen = select(graph.database, names)
        if len(chosen) > 1:
            try:
                self.add_comparison(graph.compare(*chosen, same_items=same_items))
            except InputError as refusal:
                if len(chosen) > MOST_SECTIONS:
                    raise
                self.notes.append(f"These collections are not compared. {refusal}")
                note(self.notes[-1])
        with task("Describing collections", len(chosen)) as advance:
            for name in chosen:
                result = self.describe_stored(graph, name)
                if len(chosen) <= MOST_SECTIONS:
                    self.add_result(result)
                advance(1)

    def add_result(self, result: Result) -> None:
        self.sections.append(collection_section(result, self.support))

    def add_comparison(self, found: Comparison) -> None:
        self.sections.append(comparison_section(found, self.support))
        self.methods.append(("Comparison", comparison_methods(found)))

    def describe(self, result: Result, version: str = VERSION) -> None:
        self.methods.append((result.name, collection_methods(result.run, version)))

    def describe_stored(self, graph: Graph, name: str) -> Result:
        """Describe a stored collection with the version that made it, and return it."""
        result = graph.load(name)
        self.describe(result, describe(graph.database, name)["version"])
        return result

    def html(self) -> str:
        """Return the page, with its style, script and pictures inside it."""
        template, style, script = (
            files("dendrograph.report").joinpath(f"page.{ending}").read_text("utf-8")
            for ending in ("html", "css", "js")
        )
        jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        return jinja.from_string(template).render(vars(self), style=style, script=script)
