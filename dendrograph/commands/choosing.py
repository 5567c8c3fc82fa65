"""The options that choose among stored collections."""

from typing import Annotated

from typer import Option

from dendrograph.engine.errors import InputError

Within = Annotated[
    list[str] | None,
    Option("--in", metavar="NAME", help="Look only in this collection or study; may repeat."),
]
WhereOption = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="KEY=VALUE",
        help="Only collections made so, as in linkage=average or kind=ties. It may repeat: a "
        "collection must match one value of each key.",
    ),
]


def conditions(pairs: list[str] | None) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise InputError(f"Write --where {pair!r} as KEY=VALUE, such as linkage=average.")
        wanted.setdefault(key.strip(), []).append(value.strip())
    return wanted
