"""The text of the .cypher files."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def statement(name: str) -> str:
    """Return the statement in a file, named without its ending, as in `analysis/collections`."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
