"""The local Neo4j server."""

from os import PathLike
from pathlib import Path
from typing import Any

from dendrograph.cypher.server import process
from dendrograph.cypher.server.home import Home


class LocalServer:
    """The server in `DENDROGRAPH_HOME`. `connect` starts it by itself when it is needed.

    Examples
    --------
    >>> server = dg.LocalServer()
    >>> _ = server.start()
    >>> server.status()["running"]
    True
    """

    def __init__(self) -> None:
        self._home = Home.current()

    def start(self) -> str:
        """Start it unless it is running, and return its address.

        Examples
        --------
        >>> dg.LocalServer().start().startswith("bolt://127.0.0.1:")
        True
        """
        return process.start(self._home)

    def stop(self) -> bool:
        """Stop it cleanly, and tell whether it was running.

        Examples
        --------
        >>> dg.LocalServer().stop()
        False
        """
        return process.stop(self._home)

    def status(self) -> dict[str, Any]:
        """Return whether it is running, its addresses, and where its data and password are.

        Examples
        --------
        >>> dg.LocalServer().status()["running"]
        False
        """
        return process.status(self._home)

    def dump(self, file: str | PathLike[str], replace: bool = False) -> None:
        """Write the whole database to one file. This stops the server until it is next needed.

        Examples
        --------
        >>> dg.LocalServer().dump("no/such/folder/backup.dump")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        dendrograph.engine.errors.InputError: ... Name a file in a folder that exists.
        """
        from dendrograph.cypher.server.backup import dump

        dump(self._home, Path(file), replace)

    def restore(self, file: str | PathLike[str], replace: bool = False) -> None:
        """Make the database what it was at a dump. One that holds anything needs `replace`.

        Examples
        --------
        >>> dg.LocalServer().restore("absent.dump")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        dendrograph.engine.errors.InputError: There is no file absent.dump. ...
        """
        from dendrograph.cypher.server.backup import restore

        restore(self._home, Path(file), replace)
