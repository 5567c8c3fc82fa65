"""Opening an input: a file or standard input, gzipped or not."""

import gzip
import hashlib
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from os import PathLike, fspath
from pathlib import Path
from typing import BinaryIO, cast

from dendrograph.engine.errors import InputError, LimitError

FilePath = str | PathLike[str]

MAX_BYTES = 1_000_000_000
_STANDARD_INPUT = "-"
_GZIP_MARK = b"\x1f"


def shown(path: FilePath) -> str:
    """Return what messages call an input."""
    return "standard input" if fspath(path) == _STANDARD_INPUT else fspath(path)


def source_name(path: FilePath) -> str:
    """Return what a run records as its source. Without folders, it is the same from anywhere."""
    name = "stdin" if fspath(path) == _STANDARD_INPUT else Path(path).name
    return name.encode(errors="surrogateescape").decode(errors="replace")


def stem(path: FilePath) -> str:
    """Return a file's name without its endings: `iris` for `data/iris.csv.gz`."""
    name = Path(source_name(path))
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def checksum(*parts: bytes | memoryview) -> str:
    """Return the SHA-256 of an input's content, in hex."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


@contextmanager
def open_bytes(path: FilePath) -> Iterator[BinaryIO]:
    """Open a file, or standard input for `-`, as a stream of its bytes with gzip undone."""
    with ExitStack() as stack:
        try:
            raw = (
                sys.stdin.buffer
                if fspath(path) == _STANDARD_INPUT
                else stack.enter_context(Path(path).expanduser().open("rb"))
            )
        except OSError as error:
            raise InputError(f"Cannot read {shown(path)}: {error.strerror}.") from None
        zipped = cast(BufferedReader, raw).peek(1).startswith(_GZIP_MARK)
        try:
            yield cast(BinaryIO, stack.enter_context(gzip.open(raw))) if zipped else raw
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(
                f"{shown(path)} is a damaged or unfinished gzip file. Make or fetch it again."
            ) from None


def read_bytes(path: FilePath) -> bytes:
    """Return the whole content of an input."""
    pieces, size = [], 0
    with open_bytes(path) as stream:
        while piece := stream.read(1 << 24):
            pieces.append(piece)
            size += len(piece)
            if size > MAX_BYTES:
                raise LimitError(
                    f"{shown(path)} holds more than the limit of {MAX_BYTES:,} bytes. "
                    "Give a part of it, or pass the data as an array from Python."
                )
    return b"".join(pieces)


def decoded(data: bytes, path: FilePath) -> str:
    """Return the text of an input, which is UTF-8."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{shown(path)}, line {line}: this is not UTF-8 text. Save the file with the encoding "
            "UTF-8 (in Excel, as 'CSV UTF-8')."
        ) from None


def read_text(path: FilePath) -> str:
    """Return the whole text of an input."""
    return decoded(read_bytes(path), path)
