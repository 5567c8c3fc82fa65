"""The cookbook."""

from dendrograph.cypher.analysis.cookbook import find_recipe, recipe_names


def recipes(*names: str) -> list[dict[str, str]]:
    """Return the `name`, `usage`, what it `answers` and the `cypher` of some recipes, or of all.

    `Graph.recipe` runs one.

    Examples
    --------
    >>> dg.recipes("companions")[0]["usage"]
    'companions ITEM'
    """
    return [
        {"name": found.name, "usage": found.usage, "answers": found.answers, "cypher": found.text}
        for found in map(find_recipe, names or recipe_names())
    ]
