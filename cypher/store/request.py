"""A run that is to be stored, and what makes two runs the same."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING

from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.identity import canonical

if TYPE_CHECKING:
    from dendrograph.cypher.store.writer import Pending
    from dendrograph.engine.core.run import Run

LONGEST_KEY = 8000  # Bytes. An index key holds a little more.


@dataclass(frozen=True)
class Request:
    """A run with the options of `Graph.add`. `write_extras` adds nodes of its own beside it."""

    run: Run
    name: str | None
    study: str
    replace: bool
    store_all: bool
    write_extras: Callable[[Pending], None] | None = None

    @property
    def wanted_name(self) -> str:
        return canonical(self.run.name if self.name is None else self.name)

    @cached_property
    def fingerprint(self) -> str:
        """What two runs share if they are the same: their input and their options."""
        run = self.run
        method = {key: value for key, value in run.method.items() if key != "source"}
        digest = blake2b(json.dumps([run.kind, method, run.labels], sort_keys=True).encode())
        if "checksum" not in method:
            digest.update(repr(sorted(run.clusters.ids)).encode())
            if held := run.listed:
                roots = [held.digests[root] for root in held.roots]
                digest.update(repr(sorted(zip(roots, held.weights.tolist(), strict=True))).encode())
        return digest.hexdigest()[:32]

    def check_keys(self) -> None:
        """Refuse a name or a label that an index cannot hold."""
        name, study = self.wanted_name, canonical(self.study)
        for option, text in (("--name", name), ("--study", study)):
            if not text.strip() or text != text.encode(errors="replace").decode():
                raise InputError(f"{option} {text!r} is blank or not text. Give another.")
        for text in (name, study, *self.run.labels, *self.run.same_as):
            if len(text.encode()) > LONGEST_KEY:
                raise LimitError(
                    f"{text[:40]!r}... is over {LONGEST_KEY:,} bytes long. Shorten it."
                )
