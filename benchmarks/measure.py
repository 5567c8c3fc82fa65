"""What every benchmark shares.

A benchmark module has `run()`, which yields one `Row` for each job that it times.
"""

import os
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """One job, timed beside its peer or its limit in the same run."""

    job: str
    door: str  # command, Python or Cypher
    seconds: float
    megabytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    target: str = ""
    met: bool | None = None
    remark: str = ""


def real_table(name):
    """Return the path of a real table, or None without DENDROGRAPH_TEST_DATA."""
    folder = os.environ.get("DENDROGRAPH_TEST_DATA")
    return Path(folder, "tables", f"{name}.csv") if folder else None


def best_time(work, repeats=3):
    """Return the shortest time of `work()`, which is therefore warm if `repeats` is above 1."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*arguments, env=None):
    """Run a program to its end, and return its seconds and its peak memory in MB."""
    # Linux hands a parent's peak memory on to its child, so a small process starts the program.
    launch = [sys.executable, __file__, *map(str, arguments)]
    report = subprocess.run(launch, env=env, check=True, stdout=subprocess.PIPE, text=True)
    seconds, megabytes = map(float, report.stdout.split())
    return seconds, megabytes


def command(*arguments, env=None, repeats=1):
    """Run `dendrograph`, and return its least seconds and its peak memory in MB."""
    program = Path(sys.executable).with_name("dendrograph")
    return min(process(program, *arguments, env=env) for _ in range(repeats))


def writing_time(write, path, repeats=3):
    """Return the shortest time of `write(path)`, each time to a new file."""
    times = []
    for _ in range(repeats):
        path.unlink(missing_ok=True)
        times.append(best_time(partial(write, path), 1))
    return min(times)


if __name__ == "__main__":
    begin = time.perf_counter()
    ended = subprocess.run(
        sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    elapsed = time.perf_counter() - begin
    if ended.returncode:
        sys.exit(ended.stderr)
    unit = 1e6 if sys.platform == "darwin" else 1e3
    print(elapsed, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit)
