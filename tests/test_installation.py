"""The project as a user installs it, and what it loads."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import dendrograph as dg

ROOT = Path(__file__).parents[1]
FOLDERS = ("engine", "cypher", "loaders")


def is_source(path):
    return path.is_file() and "__pycache__" not in path.parts


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    skipped = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT, folder / "source", symlinks=True, ignore=skipped)
    build = ["pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "-w", folder]
    subprocess.run([sys.executable, "-m", *build, folder / "source"], check=True)
    return zipfile.ZipFile(next(folder.glob("*.whl")))


def test_the_wheel_has_every_source_file_under_one_name(wheel):
    expected = {
        Path("dendrograph", path.relative_to(ROOT)).as_posix()
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if is_source(path)
    }
    own = (path.relative_to(ROOT) for path in (ROOT / "dendrograph").rglob("*") if is_source(path))
    expected |= {path.as_posix() for path in own if path.parts[1] not in FOLDERS}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_wheel_runs_the_main_job_outside_the_checkout(wheel, graph, tmp_path):
    wheel.extractall(tmp_path)
    program = (
        "import sys, dendrograph.engine as engine, dendrograph.commands.main as command;"
        "assert engine.__file__.startswith(sys.argv[1]); command.main(sys.argv[2:])"
    )

    def run(*arguments):
        line = [sys.executable, "-c", program, tmp_path, *arguments, "--format", "json"]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return json.loads(subprocess.check_output(line, cwd=tmp_path, env=env))

    assert run("ties", ROOT / "examples" / "iris.csv")["dendrograms"] == "64"
    assert run("frequency", "setosa12,setosa25")[0]["f_s"] == 0.5


@pytest.mark.parametrize("arguments", [["--help"], ["cypher", "RETURN 1"]])
def test_help_and_cypher_load_no_heavy_library(graph, arguments):
    line = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("dendrograph")]
    log = subprocess.run([*line, *arguments], capture_output=True, text=True, check=True).stderr
    loaded = {row.rpartition("|")[2].strip().partition(".")[0] for row in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "scipy", "matplotlib"}


def test_every_public_name_loads():
    assert all(getattr(dg, name).__doc__ for name in dg.__all__)
