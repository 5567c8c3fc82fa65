"""Running a recipe, with its labels and names checked first."""

from collections.abc import Mapping, Sequence
from typing import Any

from dendrograph.cypher.analysis.ad_hoc import Answer, run_query
from dendrograph.cypher.analysis.catalogue import describe
from dendrograph.cypher.analysis.choosing import Names, Where, choose
from dendrograph.cypher.analysis.cookbook import Recipe
from dendrograph.cypher.analysis.labels import matches
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import listed, resolve
from dendrograph.engine.progress import note
from dendrograph.engine.query import Query, parse_cluster

_MOST_NOTES = 8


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
    if "clusters" in values:
        _check_labels(database, values["clusters"], names)
    elif "labels" in values or "item" in values:
        _check_labels(database, [values.get("labels") or [values["item"]]], names)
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


def _check_labels(database: Database, asked: list[list[str]], names: list[str] | None) -> None:
    """Refuse a label that is nowhere. Tell of other spellings, and of identical items."""
    notes: dict[str, list[str]] = {}
    labels = (label for cluster in asked for label in cluster)
    for items, same_as, collections in matches(database, labels, names):
        for cluster in asked:
            # One item alone is no cluster, and splits no class.
            classes = (
                same_as if cluster[1:] else {k: v for k, v in same_as.items() if k not in items}
            )
            for remark in resolve(Query(tuple(cluster)), items, classes).notes:
                notes.setdefault(remark, []).extend(name for name, *_ in collections)
    for remark, where in list(notes.items())[:_MOST_NOTES]:
        note(f"In {listed(dict.fromkeys(where))}: {remark}")
