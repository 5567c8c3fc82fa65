"""Running a recipe, with its labels and names checked first."""

from collections.abc import Mapping, Sequence
from typing import Any

from dendrograph.cypher.analysis.ad_hoc import Answer, run_query
from dendrograph.cypher.analysis.catalogue import describe
from dendrograph.cypher.analysis.choosing import Names, Where, choose
from dendrograph.cypher.analysis.cookbook import Recipe
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import listed, spelling, unknown_items
from dendrograph.engine.progress import note
from dendrograph.engine.query import parse_cluster


def run_recipe(
    database: Database,
    recipe: Recipe,
    arguments: Sequence[Any],
    within: Names | None,
    where: Where | None,
    settings: Mapping[str, float | None],
    timeout: float | None,
) -> Answer:
    """Run a recipe. `settings` are `top` and `least`, each None for the recipe's own."""
    values = _arguments(database, recipe, arguments) | _settings(recipe, settings)
    names = choose(database, within, where)
    if "collections" in recipe.parameters:
        values["collections"] = names
    elif "where" in recipe.parameters:
        values["where"] = names and {"name": names}
    elif names:
        raise InputError(f"Name the collections as in `{recipe.usage}`, without --in or --where.")
    labels = [*values.get("labels", ()), *(x for c in values.get("clusters", ()) for x in c)]
    _check_labels(database, [values["item"]] if "item" in values else labels, names)
    answer = run_query(database, recipe.text, values, timeout=timeout)
    for row in answer.rows:
        if problem := row.pop("problem", None):
            raise InputError(problem)
    return answer._replace(columns=[column for column in answer.columns if column != "problem"])


def _arguments(database: Database, recipe: Recipe, arguments: Sequence[Any]) -> Row:
    if recipe.arguments == ["clusters"] and arguments:
        return {"clusters": list(map(_labels, arguments))}
    if len(arguments) != len(recipe.arguments):
        raise InputError(f"Write it as `{recipe.usage}`. {recipe.answers}")
    values: Row = {}
    for name, argument in zip(recipe.arguments, arguments, strict=True):
        if name == "labels":
            values[name] = _labels(argument)
        elif name == "item":
            values[name] = canonical(str(argument))
        else:
            values[name] = describe(database, argument)["name"]
    return values


def _labels(cluster: Any) -> list[str]:
    query = parse_cluster(cluster)
    if len(query.parts) > 1:
        raise InputError(
            f"Recipes take a set, as in a,b,c. For the subtree {query}, use `frequency`."
        )
    return list(query.labels)


def _settings(recipe: Recipe, settings: Mapping[str, float | None]) -> Row:
    values = dict(recipe.defaults)
    for name, value in settings.items():
        if value is not None:
            if name not in values:
                raise InputError(f"The recipe {recipe.name} takes no --{name}. Leave it out.")
            values[name] = value
    if not 0 <= values.get("least", 0) <= 1:
        raise InputError(f"--least {values['least']:g} is not a frequency. Give one from 0 to 1.")
    if not 1 <= values.get("top", 1) < 2**31:
        raise InputError(f"--top {values['top']} is not a number of rows. Give 1 or more.")
    return {name: int(value) if name == "top" else float(value) for name, value in values.items()}


def _check_labels(database: Database, labels: list[str], names: list[str] | None) -> None:
    """Refuse a label that is nowhere, and tell of one that a collection spells otherwise."""
    if not labels:
        return
    spellings = list(set(map(spelling, labels)))
    known = set(database.read("analysis/known_spellings", spellings=spellings)[0]["spellings"])
    if unknown := dict.fromkeys(label for label in labels if spelling(label) not in known):
        [held] = database.read("analysis/labels", collections=names)
        raise unknown_items(unknown, held["labels"])
    if any(" " in label for label in spellings):
        groups = database.read("analysis/named_items", spellings=spellings, collections=names)
        stored = {entry[0] for group in groups for entry in group["entries"]}.difference(labels)
        if respelt := sorted(label for label in stored if spelling(label) in spellings):
            note(f"Labels that differ only by _ and space are matched: {listed(respelt)}.")
