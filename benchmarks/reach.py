"""Every real table under every linkage, with default settings: `python -m benchmarks.reach`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import process, real_table
from dendrograph.engine.ties.linkage import LINKAGES

TABLES = {
    "toy": "euclidean",
    "iris": "euclidean",
    "grapevine_ssr": "hamming",
    "soybean_small": "hamming",
    "zoo": "hamming",
    "dili_maccs": "hamming",
    "votes": "hamming",
    "dili_1666": "euclidean",
}


def cell(path):
    if not path.stat().st_size:
        return "refused"
    found = json.loads(path.read_text())
    count = (
        f"{float(found['dendrograms'][:15]):.2e}".split("e")[0]
        + f"e{len(found['dendrograms']) - 1}"
    )
    if found["exact"]:
        return f"{int(found['dendrograms']):,}" if len(found["dendrograms"]) < 10 else count
    low, high = map(int, found["dendrograms_interval"])
    ratio = f"{high / low:.3g}".replace("e+0", "e").replace("e+", "e")
    widths = [np.ptp(row["f_s_interval"]) for row in found["clusters"] if "f_s_interval" in row]
    return f"≈{count} (×{ratio}; {np.median(widths):.3f})"


def main(answer):
    print("| Linkage |", " | ".join(TABLES), "|\n|---" + "|--:" * len(TABLES) + "|")
    slowest, largest = (0,), (0,)
    for linkage in LINKAGES:
        cells = []
        for name, metric in TABLES.items():
            options = "--metric", metric, "--linkage", linkage
            seconds, memory = process(
                sys.executable, "-m", __spec__.name, answer, real_table(name), *options
            )
            slowest, largest = (
                max(slowest, (seconds, name, linkage)),
                max(largest, (memory, name, linkage)),
            )
            cells.append(cell(answer))
        print(f"| {linkage} |", " | ".join(cells), "|", flush=True)
    print("\nSlowest: {:.0f} s ({}, {}). Largest: {:,.0f} MB ({}, {}).".format(*slowest, *largest))


def answer_into(path, *arguments):
    """Run the command, which may refuse but may not fail."""
    program = Path(sys.executable).with_name("dendrograph")
    with Path(path).open("w") as out:
        ended = subprocess.run(
            [program, "ties", *arguments, "--no-store", "--format", "json"], stdout=out
        )
    sys.exit(ended.returncode not in (0, 2))


if __name__ == "__main__":
    if sys.argv[1:]:
        answer_into(*sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "answer.json"))
