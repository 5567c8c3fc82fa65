"""How long work tells its caller about progress, without printing.

The command line listens and draws bars on standard error. With no listener, tasks cost nothing
and notes go to the `dendrograph` logger.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Open a task. Call the value it gives with each amount of `total` that is done."""
    listener = _listener.get()
    return listener(description, total) if listener else nullcontext(lambda _: None)


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    logging.getLogger("dendrograph").warning("%s", message)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the tasks opened in this block to `listener`; None silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
