"""The folder of a local database: its password, settings, ports and logs."""

import os
import secrets
import shutil
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil
from platformdirs import user_data_path

from dendrograph.engine.errors import DatabaseError, InputError
from dendrograph.engine.progress import note

HOST = "127.0.0.1"
USER = "neo4j"
RESERVE = 20_000_000  # Bytes that the server needs to start, recover and delete.
_HEADING = "# Written by dendrograph"  # How neo4j.conf begins.


class Ports(NamedTuple):
    bolt: int
    http: int


@dataclass(frozen=True)
class Home:
    """`DENDROGRAPH_HOME`. All that is ours lies in its subfolder `neo4j`, closed to other users."""

    path: Path

    @classmethod
    def current(cls) -> "Home":
        chosen = os.environ.get("DENDROGRAPH_HOME") or user_data_path("dendrograph")
        home = cls(Path(chosen).expanduser().resolve())
        if home._is_foreign():
            raise InputError(
                f"{home.folder} holds a Neo4j that dendrograph did not set up. Nothing was "
                "changed. Set DENDROGRAPH_HOME to another folder, or reach that server with --uri."
            )
        return home

    def _is_foreign(self) -> bool:
        """A start would overwrite the settings and users of another Neo4j in `folder`."""
        has_data = self.data.exists()  # First, since a start that is under way makes it last.
        if self.password_file.exists():
            return False
        if self.conf.exists():
            return not self.conf.read_bytes().startswith(_HEADING.encode())
        return has_data

    @property
    def folder(self) -> Path:
        return self.path / "neo4j"

    @property
    def conf(self) -> Path:
        return self.folder / "conf" / "neo4j.conf"

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def former_data(self) -> Path:
        """Where the data waits during the last step of restoring."""
        return self.folder / "data.former"

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def log(self) -> Path:
        return self.folder / "logs" / "console.log"

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)  # The user may have made it, to hold settings.conf.
        for name in ("conf", "logs", "import"):
            (self.folder / name).mkdir(exist_ok=True)

    def password(self) -> str:
        try:
            return self.password_file.read_text().strip()
        except FileNotFoundError:
            raise DatabaseError(
                f"{self.password_file} is gone. Run `dendrograph db stop`; the next start makes a "
                "new password and keeps the data."
            ) from None

    def ensure_password(self) -> None:
        """Make a password if there is none, and drop the server's record of any earlier one."""
        if not self.password_file.exists():
            # Users live in the system database, which holds nothing else of ours.
            for place in ("dbms", "databases/system", "transactions/system"):
                shutil.rmtree(self.data / place, ignore_errors=True)
            draft = self.password_file.with_suffix(".new")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_hex(16))
            draft.replace(self.password_file)

    def shortage(self, needed: int) -> str | None:
        """Say so if the disk lacks room for this many more bytes."""
        free = shutil.disk_usage(self.folder).free
        if free >= needed + RESERVE:
            return None
        return (
            f"The disk under {self.path} is too full: it has {free / 1e6:,.0f} MB free, and Neo4j "
            f"needs about {(needed + RESERVE) / 1e6:,.0f} MB. Free some space, or set "
            "DENDROGRAPH_HOME to a folder on another disk; then run `dendrograph db stop` and try "
            "again."
        )

    def settings(self) -> dict[str, str]:
        """Return the settings of the last start."""
        return _settings(self.conf.read_text()) if self.conf.exists() else {}

    def ports(self) -> Ports | None:
        settings = self.settings()
        addresses = [settings.get(f"server.{name}.listen_address") for name in Ports._fields]
        ports = [address.rpartition(":")[2] for address in addresses if address]
        return Ports(*map(int, ports)) if len(ports) == 2 and "".join(ports).isdigit() else None

    def configure(self) -> None:
        """Write the settings for a start: ours, then the user's on top."""
        megabytes = _memory() >> 20
        ours = Path(__file__).with_name("neo4j.conf").read_text()
        ours = ours.format(
            heap=min(2048, megabytes // 3),
            page_cache=min(2048, megabytes // 8),
            **self._free_ports()._asdict(),
        )
        users = self.folder / "settings.conf"
        settings = _settings(ours) | _settings(users.read_text() if users.exists() else "")
        lines = [ours.partition("\n")[0], *(f"{key}={value}" for key, value in settings.items())]
        draft = self.conf.with_suffix(".new")
        draft.write_text("\n".join(lines) + "\n")
        draft.replace(self.conf)

    def _free_ports(self) -> Ports:
        """Keep the last start's ports where they are free, so that bookmarks go on working."""
        bolt, http = self.ports() or (0, 0)
        with _reserved(bolt) as first, _reserved(http) as second:
            return Ports(first.getsockname()[1], second.getsockname()[1])


def _reserved(port: int) -> socket.socket:
    for _ in range(20):  # A killed server holds its ports for a moment after it has vanished.
        with suppress(OSError):
            return socket.create_server((HOST, port))
        time.sleep(0.1)
    note(f"Another program has taken port {port}, so Neo4j moves to a free one.")
    return socket.create_server((HOST, 0))


def _settings(text: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in text.splitlines() if not line.lstrip().startswith("#"))
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}


def _memory() -> int:
    """Return the bytes of memory that the machine, or the container, has."""
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.exists() else ""
    return min(psutil.virtual_memory().total, int(text) if text.isdigit() else 1 << 62)
