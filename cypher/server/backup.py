"""The local database as one file, and back. Community Edition does both with the server down."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from dendrograph.cypher.database import Database
from dendrograph.cypher.server import java, process
from dendrograph.cypher.server.home import Home
from dendrograph.cypher.store.deleting import clear_pending
from dendrograph.cypher.store.writer import writing
from dendrograph.engine.errors import DatabaseError, InputError
from dendrograph.engine.progress import task

_ARCHIVE = "neo4j.dump"


def dump(home: Home, file: Path, replace: bool) -> None:
    """Write the database to `file`, which appears whole or not at all."""
    if file.is_dir() or not file.absolute().parent.is_dir():
        raise InputError(f"{file} cannot be written. Name a file in a folder that exists.")
    if file.exists() and not replace:
        raise InputError(f"{file} exists. Choose another name, or give --replace.")
    if not home.data.exists():
        raise InputError(f"There is no database in {home.path} yet. Check DENDROGRAPH_HOME.")
    # A start recovers from any crash, and waiting for the lock lets a writer finish.
    with closing(Database(home=home)) as database, writing(database) as writer:
        clear_pending(writer)
    with process.stopped(home), tempfile.TemporaryDirectory(dir=file.absolute().parent) as folder:
        with task("Writing the dump"):
            java.administer(home, "dump", "database", "dump", "neo4j", f"--to-path={folder}")
        Path(folder, _ARCHIVE).replace(file)


def restore(home: Home, file: Path, replace: bool) -> None:
    """Put a dump in the database's place, once a trial server has opened and recognised it."""
    if not file.is_file():
        raise InputError(f"There is no file {file}. Name one that `dendrograph db dump` wrote.")
    if home.data.exists() and not replace:
        with closing(Database(home=home)) as database:
            if database.read("store/schema/occupied")[0]["occupied"]:
                raise InputError(
                    f"The database in {home.path} is not empty, and restoring would discard it. "
                    "Set DENDROGRAPH_HOME to a new folder, or give --replace."
                )
    trial = Home(home.folder / "restoring")
    with process.stopped(home):
        try:
            _discard(trial)
            _try(home, trial, file)
            if home.data.exists():
                shutil.rmtree(home.former_data, ignore_errors=True)
                home.data.rename(home.former_data)
            trial.data.rename(home.data)
            shutil.rmtree(home.former_data, ignore_errors=True)
        finally:
            _discard(trial)


def _try(home: Home, trial: Home, file: Path) -> None:
    trial.create()
    trial.configure()
    home.ensure_password()
    shutil.copy(home.password_file, trial.password_file)
    with task("Reading the dump"), file.open("rb") as archive:
        try:
            java.administer(
                trial, "load", "database", "load", "neo4j", "--from-stdin", feed=archive
            )
        except DatabaseError:
            raise InputError(
                home.shortage(file.stat().st_size)
                or f"{file} is damaged, or is not from `dendrograph db dump`. Nothing was changed."
            ) from None
    with closing(Database(home=trial)) as database:
        database.uri = str(file)  # For the message, if it is refused.
        database.recognise()
    process.stop(trial)


def _discard(trial: Home) -> None:
    process.stop(trial)
    shutil.rmtree(trial.path, ignore_errors=True)
