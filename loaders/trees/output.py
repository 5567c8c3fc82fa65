"""Where an export's bytes go: a file, a pipe or standard output."""

import gzip
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from dendrograph.engine.errors import InputError

Write = Callable[[bytes], Any]

_LARGE_PIECE = 1 << 20


@contextmanager
def opened(path: Path | None, zipped: bool) -> Iterator[Write]:
    """Give a way to write to `path`, or to standard output. A file appears whole or not at all."""
    if path is None:
        sys.stdout.flush()
        raw = getattr(sys.stdout, "buffer", None)  # A notebook has none.
        yield raw.write if raw else lambda piece: sys.stdout.write(piece.decode())
        sys.stdout.flush()
        return
    in_place = path.exists() and not path.is_file()  # A pipe or a device.
    path = path if in_place else path.resolve()
    draft = path if in_place else path.with_name(f".{path.name}.partial")
    try:
        stream = draft.open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with (
            stream,
            gzip.GzipFile("", "wb", 1, stream, 0) if zipped else stream as file,
            nullcontext(file.write) if in_place else _behind(file.write) as write,
        ):
            yield write
        if not in_place:
            draft.replace(path)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


@contextmanager
def _behind(write: Write) -> Iterator[Write]:
    """Write each large piece on another thread, while the next is being made."""
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write, b"")

        def write_soon(piece: bytes) -> None:
            nonlocal writing
            writing.result()
            if len(piece) < _LARGE_PIECE:
                write(piece)
            else:
                writing = pool.submit(write, piece)

        yield write_soon
        writing.result()
