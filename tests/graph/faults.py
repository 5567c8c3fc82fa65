"""Kill the command and the server at random moments, and see that nothing is lost.

    python -m tests.graph.faults [--kills 50] [--seed 0]

It makes a database of its own in a temporary folder. Half of each kind of kill falls on storing and
half on deleting. The full run takes about half an hour, most of it spent restarting the server.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from dendrograph import connect, import_trees
from dendrograph.cypher.server import process
from dendrograph.cypher.server.home import Home
from tests.definitions import newick, random_tree
from tests.graph.runs import census, result_of, value

PROGRAM = Path(sys.executable).with_name("dendrograph")
LABELS = [f"i{number}" for number in range(24)]
ASKED = ("i0,i1", "((i2,i3),i4)")
VISIBLE = """
MATCH (:Study)-->(c:Collection)
RETURN c.name AS name, COUNT { (c)-[:HAS_DENDROGRAM]->() } AS dendrograms,
  COUNT { (c)-[:HAS_SUBTREE]->()-[:CHILD|SPANS]->() } AS links, COUNT { (c)-->() } AS parts
"""


def launch(*arguments):
    # A background job ignores Ctrl-C and hands that on to its children. A handler is not handed on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def tree_file(folder, name, seeds):
    """Files that share seeds share whole dendrograms, and all share small subtrees."""
    path = Path(folder, f"{name}.nwk")
    path.write_text("".join(f"{newick(random_tree(LABELS, random.Random(s)))};\n" for s in seeds))
    return path


def answers(graph):
    seen = {row["name"]: [row] for row in graph.cypher_answer(VISIBLE).rows}
    for row in graph.frequency_rows(*ASKED, relaxed=False):
        seen[row["collection"]].append(row)
    return seen


def pending(graph):
    return value(graph, "RETURN COUNT { (:Pending) }")


class Trials:
    """A collection `kept`, and a `victim` that overlaps it and is stored and deleted in turn."""

    def __init__(self, folder, trees, seed=0):
        self.rng = random.Random(seed)
        self.file = tree_file(folder, "victim", range(trees))
        self.result = import_trees(self.file)
        self.seconds, self.states = {}, {}
        with connect() as graph:
            graph.add(import_trees(tree_file(folder, "kept", range(-20, 20))))
            for present in (True, False):
                start = time.perf_counter()
                self.bring(graph, present)
                self.seconds[present] = time.perf_counter() - start
                self.states[present] = (answers(graph), census(graph))

    def bring(self, graph, present):
        if present:
            graph.add(self.result)
        elif "victim" in answers(graph):
            graph.delete("victim")

    def kill(self, whom, storing):
        """Kill the `command` or the `server`, and tell whether that left work half done."""
        with connect() as graph:
            self.bring(graph, not storing)
            command = launch(*(("import", self.file) if storing else ("delete", "victim")))
            while command.poll() is None and not pending(graph):
                time.sleep(0.005)
        time.sleep(self.rng.uniform(0, self.seconds[storing]))
        (command if whom == "command" else process.find(Home.current())).kill()
        said = command.communicate()[1]
        assert "Traceback" not in said and said.count("Error:") == (command.returncode == 1), said
        with connect() as graph:
            time.sleep(0.2)  # A commit that was on its way may still land.
            seen, interrupted = answers(graph), pending(graph) > 0
            whole, counts = self.states["victim" in seen]
            assert seen == whole, "a reader saw part of a collection"
            if command.returncode == 0:
                assert ("victim" in seen) == storing, "a finished command was undone"
            name = graph.add(result_of(["(i0,i1)"], "next"))
            assert not pending(graph), "the next run did not recover"
            graph.delete(name)
            assert census(graph) == counts and graph.check() == []
        return interrupted


def crowd(folder, trees):
    """Four commands store overlapping collections while a fifth deletes."""
    files = [
        tree_file(folder, f"c{n}", range(n * trees // 2, (n + 2) * trees // 2)) for n in range(4)
    ]
    with connect() as graph:
        names = [graph.add(import_trees(file)) for file in files]
        expected = (answers(graph), census(graph))
        graph.add(import_trees(tree_file(folder, "doomed", range(2 * trees))))
        graph.delete(*names)
        commands = [launch("import", file) for file in files]
        while all(command.poll() is None for command in commands) and not pending(graph):
            time.sleep(0.005)
        commands.append(launch("delete", "doomed"))
        for command in commands:
            said = command.communicate()[1]
            assert command.returncode == 0, said
        assert (answers(graph), census(graph)) == expected and graph.check() == []
        graph.delete(*names)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=50, help="of the command, and of the server")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DENDROGRAPH_URI", None)
        os.environ["DENDROGRAPH_HOME"] = folder
        os.environ["JDK_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"  # Short lives need no more.
        try:
            crowd(folder, 300)
            print("Four writers and a deleter ended with the right graph.", flush=True)
            trials = Trials(folder, 700, options.seed)
            for whom in ("command", "server"):
                tally = Counter()
                for number in range(options.kills):
                    job = "deleting" if number % 2 else "storing"
                    tally[job] += trials.kill(whom, job == "storing")
                    print(".", end="", flush=True)
                print(
                    f"\nSurvived {options.kills} kills of the {whom}. Left half done: {dict(tally)}"
                )
        finally:
            process.stop(Home.current())


if __name__ == "__main__":
    main()
