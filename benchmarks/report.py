"""Reports and pictures: their time, and the weight of the file."""

import os
import tempfile
from pathlib import Path

import numpy as np

import dendrograph as dg
from benchmarks.measure import Row, best_time, command

IRIS = Path(__file__).parents[1] / "examples" / "iris.csv"


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from in_memory(folder)
        env = {**os.environ, "DENDROGRAPH_HOME": str(folder / "home")}
        env.pop("DENDROGRAPH_URI", None)
        try:
            yield from stored(folder, env)
        finally:
            command("db", "stop", env=env)


def tables():
    yield "iris", IRIS
    if data := os.environ.get("DENDROGRAPH_TEST_DATA"):
        yield "dili_1666", Path(data) / "tables" / "dili_1666.csv"


def in_memory(folder):
    rounded = np.random.default_rng(0).normal(size=(16_660, 4)).round(2)
    for name, table in (*tables(), ("16,660 items", rounded)):
        result, page, picture = dg.ties(table), folder / "report.html", folder / "tree.pdf"
        seconds = best_time(lambda result=result, page=page: dg.write_report(result, page), 2)
        yield judged(Row(f"Report of {name}", "Python", seconds), page)
        seconds = best_time(lambda result=result, out=picture: dg.plots.save(result, out), 2)
        yield Row(f"Dendrogram of {name} as PDF", "Python", seconds)


def stored(folder, env):
    for name, table in tables():
        command("ties", table, "--name", name, env=env)
        page = folder / "report.html"
        seconds, megabytes = command("report", name, "-o", page, env=env)
        yield judged(Row(f"Report of {name}", "command", seconds, megabytes), page)
        seconds, megabytes = command("ties", table, "--no-store", "--plot", folder / "tree.png")
        yield Row(f"ties --plot on {name}", "command", seconds, megabytes)


def judged(row, page):
    weight = page.stat().st_size / 1e6
    row = row._replace(remark=f"the file weighs {weight:.1f} MB")
    if "dili_1666" not in row.job:
        return row
    return row._replace(target="15 s, 10 MB", met=row.seconds < 15 and weight < 10)
