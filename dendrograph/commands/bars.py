"""Progress and notes on standard error."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dendrograph.commands.output import printable
from dendrograph.engine.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

QUIET_SECONDS = 0.7


class Notes(logging.Handler):
    """Print each note as a line. It looks standard error up anew, since a bar redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


class Bars:
    """Draw a bar for each task that lasts; in a pipe or log, name it on one line."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._named: set[str] = set()
        self._display: Progress | None = None

    @contextmanager
    def __call__(self, description: str, total: float | None) -> Iterator[Advance]:
        done = 0.0
        bar: TaskID | None = None

        def appear() -> None:
            nonlocal bar
            with self._lock:
                if sys.stderr.isatty():
                    bar = self._shown().add_task(
                        printable(description), total=total, completed=int(done)
                    )
                elif description not in self._named:
                    self._named.add(description)
                    print(f"{printable(description)}...", file=sys.stderr)

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            if bar is not None and self._display:
                self._display.update(bar, completed=done)

        timer = threading.Timer(QUIET_SECONDS, appear)
        timer.start()
        try:
            yield advance
        finally:
            timer.cancel()
            timer.join()
            with self._lock:
                if bar is not None and self._display:
                    self._display.remove_task(bar)
                    if not self._display.tasks:
                        self._display.stop()
                        self._display = None

    def _shown(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        if self._display is None:
            self._display = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._display.start()
        return self._display
