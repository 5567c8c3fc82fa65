"""Choosing collections by name, by study and by how they were made."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dendrograph.cypher.analysis.catalogue import collections, select
from dendrograph.cypher.database import Database
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import near_matches

Names = str | Iterable[str]
Where = Mapping[str, Any]


def choose(database: Database, within: Names | None, where: Where | None) -> list[str] | None:
    """Return the collections that are `within` some names and match `where`; None for all."""
    names = None if within is None else select(database, within)
    if names == []:
        raise InputError("`within` names no collection. Leave it out to look in them all.")
    if not where:
        return names
    wanted = {k: [*v] if isinstance(v, list | tuple | set) else [v] for k, v in where.items()}
    matching = [row["collection"] for row in database.read("recipes/methods", where=wanted)]
    if chosen := matching if names is None else [name for name in names if name in matching]:
        return chosen
    keys = ["study", *database.read("analysis/comparing/properties")[0]["keys"]]
    for key in wanted:
        if key not in keys:
            near = near_matches(key, keys)
            cure = f"Did you mean {near[0]}?" if near else "`dendrograph show NAME` lists them."
            raise InputError(f"No collection has the property {key!r}. {cure}")
    asked = " and ".join(f"{k}={' or '.join(map(str, v))}" for k, v in wanted.items())
    raise InputError(
        f"No collection{' of those named' * bool(names)} has {asked}. "
        "See `dendrograph recipe methods`."
    )


def choose_to_compare(database: Database, names: Sequence[str], where: Where | None) -> list[str]:
    """As `choose`, but a lone name means the study, even if a collection has it too."""
    if len(names) == 1:
        study = canonical(names[0])
        names = [row["name"] for row in collections(database) if row["study"] == study] or names
    chosen = choose(database, names or None, where) or []
    if len(chosen) < 2:
        raise InputError(
            "A comparison needs two or more collections, or a study that holds them. See "
            "`dendrograph list`."
        )
    return chosen
