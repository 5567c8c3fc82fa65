"""Starting, finding and stopping the server of a home.

The server is found among the running processes by its arguments. No process file is trusted,
since it can go stale and name a stranger.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from dendrograph.cypher.server.home import HOST, USER, Home
from dendrograph.engine.errors import DatabaseError
from dendrograph.engine.progress import note, task

START_SECONDS = 600  # Recovery after a kill replays everything since the last checkpoint.
STOP_SECONDS = 120
_CUT_LOGS = "databases/*/corrupted-*/*.zip"
_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"


def find(home: Home) -> psutil.Process | None:
    """Return the server's process if there is one."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name().startswith("java") and _home_argument(home) in process.cmdline():
                return process
    return None


def status(home: Home) -> dict[str, Any]:
    """Describe the server without starting it."""
    process = find(home)
    ports = home.ports() if process else None
    return {
        "running": process is not None,
        "home": str(home.path),
        "pid": process.pid if process else None,
        "uri": f"bolt://{HOST}:{ports.bolt}" if ports else None,
        "browser": f"http://{HOST}:{ports.http}/browser/" if ports else None,
        "user": USER,
        "password_file": str(home.password_file),
    }


def start(home: Home, announce: bool = True) -> str:
    """Start the server unless it is running, and return its address once it answers."""
    if not _answers(home, find(home)):
        with task("Starting Neo4j"), exclusive(home):
            if not _awaited(home, find(home)):
                _launch(home)
                if announce:
                    note(f"Started Neo4j in {home.path}. It runs until `dendrograph db stop`.")
    ports = home.ports()
    assert ports
    return f"bolt://{HOST}:{ports.bolt}"


def stop(home: Home) -> bool:
    """Stop the server cleanly, and tell whether it was running."""
    if not home.folder.exists():
        return _end(home)
    with exclusive(home):
        return _end(home)


@contextmanager
def exclusive(home: Home) -> Iterator[None]:
    """Keep other processes from starting or stopping the server."""
    from filelock import FileLock

    home.create()
    with FileLock(home.folder / "server.lock"):
        yield


@contextmanager
def stopped(home: Home) -> Iterator[None]:
    """Hold the server down for neo4j-admin."""
    with exclusive(home):
        _end(home)
        home.configure()
        yield


def _home_argument(home: Home) -> str:
    return f"--home-dir={home.folder}"


def _answers(home: Home, process: psutil.Process | None) -> bool:
    """Tell whether the server itself, and no stranger, listens on both ports."""
    ports = home.ports()
    if process and ports:
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp")
            return {s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN} >= set(ports)
    return False


def _alive(process: psutil.Process) -> bool:
    """A killed server holds its files until its last thread has gone."""
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


def _awaited(home: Home, process: psutil.Process | None) -> bool:
    """Wait until the server answers; False if there is none, or if it ends first."""
    deadline = time.monotonic() + START_SECONDS
    while process and _alive(process):
        if _answers(home, process):
            return True
        if time.monotonic() > deadline:
            raise DatabaseError(
                f"Neo4j (process {process.pid}) does not answer. Run `dendrograph db stop` and try "
                f"again. Its log is {home.log}."
            )
        time.sleep(0.05)
    return False


def _launch(home: Home) -> None:
    from dendrograph.cypher.server import java

    if shortage := home.shortage(0):
        raise DatabaseError(shortage)
    home.configure()
    (home.folder / "run" / "neo4j.pid").unlink(missing_ok=True)  # Neo4j's own, left by a kill.
    if home.former_data.exists() and not home.data.exists():
        home.former_data.rename(home.data)
    home.ensure_password()
    if not (home.data / "dbms" / "auth.ini").exists():
        # With @, the tool reads the password from the file, and no process list shows it.
        secret = f"@{home.password_file.name}"
        java.administer(home, "set its password", "dbms", "set-initial-password", secret)
    arguments = (_home_argument(home), f"--config-dir={home.conf.parent}", "--console-mode")
    cut_before = set(home.data.glob(_CUT_LOGS))
    server = java.launch(home, _ENTRY_POINT, *arguments, log=home.log)
    if not _awaited(home, psutil.Process(server.pid)):
        server.wait()
        raise java.failure(home, "start", home.log)
    server.returncode = 0  # It is meant to outlive us, so Popen is not to warn of that.
    for cut in set(home.data.glob(_CUT_LOGS)) - cut_before:
        note(
            "Neo4j's log ended in a damaged entry, as after a full disk. That part is now in "
            f"{cut}. Run `dendrograph db check`."
        )


def _end(home: Home) -> bool:
    process = find(home)
    if not process:
        return False
    with task("Stopping Neo4j"), suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while _alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)
    return True
