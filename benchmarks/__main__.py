"""Time every feature and print the tables of the manual: `python -m benchmarks [MODULE...]`."""

import sys
from importlib import import_module

TITLES = {
    "starting": "Starting",
    "ties": "Ties",
    "tables": "Tables and distances",
    "trees": "Tree files and contrasts",
    "stability": "Stability",
    "families": "Families",
    "graph": "Storing and querying",
    "compare": "Comparing",
    "report": "Pictures and reports",
}


def line(row):
    ratio = f"{row.peer_seconds / row.seconds:,.1f}x" if row.peer_seconds else ""
    peer = f"{row.peer}: {row.peer_seconds:.3g} s" if row.peer_seconds else row.peer
    verdict = {True: " (met)", False: " (**missed**)", None: ""}[row.met]
    memory = f"{row.megabytes:,.0f}" if row.megabytes else ""
    cells = (row.job, row.door, f"{row.seconds:.3g}", memory, peer, ratio, row.target + verdict)
    return f"| {' | '.join(cells)} | {row.remark} |"


def main(names):
    for name in names or TITLES:
        print(f"### {TITLES[name]}\n")
        print("| Job | Through | Seconds | Peak MB | Peer | Faster by | Target | Remark |")
        print("|---|---|--:|--:|---|--:|---|---|")
        for row in import_module(f"benchmarks.{name}").run():
            print(line(row), flush=True)
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
