"""The recipes: .cypher files that run by name.

A file's first line says what it answers, and its `:param` line names its parameters in order.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from dendrograph.cypher.statements import FOLDER, statement
from dendrograph.engine.errors import InputError
from dendrograph.engine.naming import near_matches

ARGUMENTS = {
    "labels": "CLUSTER",
    "clusters": "CLUSTER...",
    "item": "ITEM",
    "collection": "NAME",
    "other": "OTHER",
}


class Recipe(NamedTuple):
    """One file of the cookbook. `defaults` has `top` and `least`, where it takes them."""

    name: str
    text: str
    parameters: Sequence[str]
    defaults: dict[str, Any]

    @property
    def answers(self) -> str:
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def arguments(self) -> list[str]:
        return [name for name in self.parameters if name in ARGUMENTS]

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(ARGUMENTS[name] for name in self.arguments)])


def recipe_names() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "recipes").glob("*.cypher"))


def find_recipe(name: str) -> Recipe:
    """Return a recipe. `-` in its name stands for `_`."""
    known, stem = recipe_names(), name.replace("-", "_")
    if stem not in known:
        near = [other for other in known if stem in other] or near_matches(stem, known)
        cure = f"Did you mean {' or '.join(near[:3])}? " if near else ""
        raise InputError(f"There is no recipe {name!r}. {cure}`dendrograph recipe` lists them.")
    text = statement(f"recipes/{stem}")
    [example] = re.findall(r"^// :param (.*)", text, re.MULTILINE)
    parameters = [word for word in re.findall(r"(\w+):", example) if f"${word}" in text]
    numbers = re.findall(r"(\w+): ([\d.]+)", example)
    return Recipe(stem, text, parameters, {key: float(value) for key, value in numbers})
