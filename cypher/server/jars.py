"""Neo4j's jars: fetched once into the user's cache, and held to the sums in jars.tsv.

They are GPL-3.0 and run as a separate program, so none is shipped.
"""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from dendrograph.engine.errors import DatabaseError
from dendrograph.engine.progress import task

MANIFEST = Path(__file__).with_name("jars.tsv")
DOWNLOADS_AT_ONCE = 8


class Jar(NamedTuple):
    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return f"{self.artifact}-{self.version}-{self.sha256[:8]}.jar"


def manifest() -> list[Jar]:
    rows = (line.split("\t") for line in MANIFEST.read_text().splitlines())
    return [Jar(g, a, v, c, int(size), digest) for g, a, v, c, size, digest in rows]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def class_path() -> str:
    """Return Java's class path for the server, fetching whatever is missing or damaged."""
    cache = Path(os.environ.get("DENDROGRAPH_CACHE") or user_cache_path("dendrograph"))
    folder = cache.absolute() / f"neo4j-{sha256(MANIFEST)[:8]}"
    fetch(manifest(), folder)
    return str(folder / "*")


def fetch(jars: list[Jar], folder: Path) -> None:
    """Bring `folder` to hold a sound copy of each jar."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "fetch.lock"):
        wanted = [jar for jar in jars if not _sound(jar, folder / jar.name)]
        if not wanted:
            return
        shutil.rmtree(folder / "partial", ignore_errors=True)
        size = sum(jar.size for jar in wanted)
        with (
            task(f"Downloading Neo4j, once ({size / 1e6:.0f} MB)", size) as advance,
            ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool,
        ):
            for done in pool.map(lambda jar: _download(jar, folder), wanted):
                advance(done.size)
        shutil.rmtree(folder / "partial")


def _sound(jar: Jar, path: Path) -> bool:
    return path.is_file() and sha256(path) == jar.sha256


def _download(jar: Jar, folder: Path) -> Jar:
    from jgo.maven import MavenContext

    mirror = os.environ.get("DENDROGRAPH_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(
        repo_cache=folder / "partial", remote_repos={"mirror": mirror} if mirror else None
    )
    component = maven.project(jar.group, jar.artifact).at_version(jar.version)
    cure = (
        f"Check the network and the free space in {folder}, and run the command again; it goes on "
        "where it stopped. DENDROGRAPH_MAVEN_MIRROR names a mirror, and --uri another server."
    )
    try:
        path = component.artifact(classifier=jar.classifier).resolve()
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise DatabaseError(f"Could not download {jar.artifact} ({cause}). {cure}") from None
    if not _sound(jar, path):
        raise DatabaseError(f"The download of {jar.artifact} has the wrong SHA-256 sum. {cure}")
    path.replace(folder / jar.name)
    return jar
