"""Time every feature and print one Markdown table: `python -m benchmarks [MODULE...]`."""

import pkgutil
import sys
from importlib import import_module

import benchmarks


def line(row):
    ratio = f"{row.peer_seconds / row.seconds:,.1f}x" if row.peer_seconds else ""
    peer = f"{row.peer}: {row.peer_seconds:.3g} s" if row.peer_seconds else row.peer
    verdict = {True: " (met)", False: " (**missed**)", None: ""}[row.met]
    memory = f"{row.megabytes:,.0f}" if row.megabytes else ""
    cells = (row.job, row.door, f"{row.seconds:.3g}", memory, peer, ratio, row.target + verdict)
    return f"| {' | '.join(cells)} | {row.remark} |"


def main(names):
    print("| Job | Through | Seconds | Peak MB | Peer | Faster by | Target | Remark |")
    print("|---|---|--:|--:|---|--:|---|---|")
    for name in names or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
        if name != "__main__":
            for row in getattr(import_module(f"benchmarks.{name}"), "run", list)():
                print(line(row), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
