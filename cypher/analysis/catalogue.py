"""What is stored: collections by name, and what each holds."""

import json
from collections.abc import Iterable

from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import near_matches
from dendrograph.engine.progress import note

_INTERNAL = ("token", "fingerprint", "item_set", "scores", "dendrograms_low", "dendrograms_high")
_ALL_MEMBERS = 2**31 - 1


def collections(database: Database) -> list[Row]:
    return database.read("analysis/collections")


def find(database: Database, name: str) -> Row | None:
    rows = database.read("analysis/collection", name=canonical(name))
    return rows[0]["about"] if rows else None


def describe(database: Database, name: str) -> Row:
    """Return a collection's properties with its study."""
    if about := find(database, name):
        return about
    raise _unknown("collection", name, [row["name"] for row in collections(database)])


def select(database: Database, names: str | Iterable[str]) -> list[str]:
    """Return the collections that `names` stand for. A name that none has may be a study's."""
    study_of = {row["name"]: row["study"] for row in collections(database)}
    chosen: list[str] = []
    for name in map(canonical, [names] if isinstance(names, str) else names):
        found = [name] if name in study_of else [c for c in study_of if study_of[c] == name]
        if not found:
            raise _unknown("collection or study", name, [*study_of, *study_of.values()])
        if name in study_of and any(study_of[c] == name != c for c in study_of):
            note(f"{name} is both a collection and a study. This is about the collection alone.")
        chosen += found
    return list(dict.fromkeys(chosen))


def show(database: Database, name: str, members: int | None = None) -> Row:
    """Return all about a collection, with at most so many `members` of each tied cluster."""

    def read() -> Row:
        about = describe(database, name)
        [overview] = database.read("analysis/overview", name=about["name"])
        ties = database.read("analysis/ties", name=about["name"], most=members or _ALL_MEMBERS)
        if "dendrograms_low" in about:
            about["dendrograms_interval"] = [about["dendrograms_low"], about["dendrograms_high"]]
        shown = {key: about[key] for key in sorted(about) if key not in _INTERNAL}
        method = json.loads(about["method"])
        return {"name": about["name"], **shown, "method": method, **overview, "ties": ties}

    return database.consistently(read)


def _unknown(what: str, name: str, known: list[str]) -> InputError:
    near = [other for other in known if other.startswith(f"{name}-")][:3] or near_matches(
        name, known
    )
    cure = f"Did you mean {' or '.join(map(repr, near))}?" if near else "See `dendrograph list`."
    return InputError(f"There is no {what} {name!r}. {cure}")
