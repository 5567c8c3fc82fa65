"""Checking a file name before the work whose result goes there."""

import os
from collections.abc import Sequence
from pathlib import Path

from dendrograph.engine.errors import InputError
from dendrograph.loaders.text import FilePath

PICTURES = (".png", ".svg", ".pdf")
PAGES = (".html", ".htm")


def writable(out: FilePath, endings: Sequence[str]) -> Path:
    """Return the path of a file that has one of `endings` and can be written."""
    path = Path(out)
    if path.suffix.lower() not in endings:
        choices = f"{', '.join(endings[:-1])} or {endings[-1]}"
        raise InputError(f"Cannot write {path}: end its name in {choices}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Choose another name.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")
    return path
