"""Short commands, where starting up is the cost, and the first run after installing."""

import os
import tempfile
from pathlib import Path

from benchmarks.measure import Row, command
from benchmarks.ties import IRIS


def timed(job, limit, runs):
    seconds, memory = min(runs)
    return Row(job, "command", seconds, memory, target=f"{limit} s", met=seconds < limit)


def run():
    yield timed("`--help`", 0.2, (command("--help") for _ in range(5)))
    with tempfile.TemporaryDirectory() as folder:
        env = {name: value for name, value in os.environ.items() if name != "DENDROGRAPH_URI"}
        env |= {"DENDROGRAPH_HOME": folder, "NUMBA_CACHE_DIR": str(Path(folder, "kernels"))}
        try:
            job = "First `ties` on iris: compiling, making the database, storing"
            yield timed(job, 60, [command("ties", IRIS, env=env)])
            stores = (command("ties", IRIS, "--prefix", f"{i}-", env=env) for i in range(3))
            yield timed("`ties` on iris, stored, with the server up", 2, stores)
            asks = (command("frequency", "setosa12,setosa25", env=env) for _ in range(3))
            yield timed("`frequency`, with the server up", 1, asks)
        finally:
            command("db", "stop", env=env)
