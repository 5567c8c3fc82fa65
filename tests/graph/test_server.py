"""The life of a local server. Starts are slow, so the tests share one home and run in order."""

import os
import socket
import time

import psutil
import pytest

from dendrograph import connect
from dendrograph.cypher.server import process
from dendrograph.cypher.server.home import Home
from tests.graph import faults
from tests.graph.runs import census, result_of


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory, quick_java):
    home = Home(tmp_path_factory.mktemp("a home é").resolve())
    yield home
    if running := process.find(home):
        running.kill()


@pytest.fixture
def home(shared_home, away_from_the_users_database, monkeypatch):
    monkeypatch.setenv("DENDROGRAPH_HOME", str(shared_home.path))
    return shared_home


def test_two_first_runs_at_once_start_one_server_with_no_java_on_the_path(home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    commands = [faults.launch("list") for _ in range(2)]
    said = "".join(command.communicate()[1] for command in commands)
    assert [command.returncode for command in commands] == [0, 0], said
    assert said.count("Started Neo4j") == said.count("db stop") == 1
    arguments = [p.info["cmdline"] or [] for p in psutil.process_iter(["cmdline"])]
    assert sum(f"--home-dir={home.folder}" in line for line in arguments) == 1


def test_after_a_kill_a_taken_port_a_stale_file_a_torn_log_and_a_lost_password(
    home, command, tmp_path
):
    trials = faults.Trials(tmp_path, 100)
    home_port = home.ports().bolt
    process.find(home).kill()
    (home.folder / "run" / "neo4j.pid").write_text(str(os.getpid()))
    while process.find(home) or listening(home_port):
        time.sleep(0.05)
    assert command("db", "status").out.startswith("Neo4j is not running.")
    assert command("db", "stop").out == "Neo4j was not running.\n"
    home.password_file.unlink()
    with max(home.data.glob("transactions/neo4j/neostore.transaction.db.*")).open("ab") as log:
        log.write(b"\xe8" * 100)
    with socket.create_server(("127.0.0.1", home_port)):
        code, _, err = command("db", "start")
    assert code == 0 and f"taken port {home_port}" in err and "damaged entry" in err
    with connect() as graph:
        assert (faults.answers(graph), census(graph)) == trials.states[False]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_wrong_password_names_its_cure(home, command):
    process.start(home)
    right = home.password()
    home.password_file.write_text("not the password")
    code, _, err = command("list")
    home.password_file.write_text(right)
    assert code == 1 and f"delete {home.password_file}" in err


def test_dump_and_restore_give_back_the_same_answers(home, command, tmp_path):
    file = tmp_path / "backup.dump"
    with connect() as graph:
        graph.add(result_of(["((i0,i1),((i2,i3),i4))"], "dumped"))
        before = (faults.answers(graph), census(graph))
    file.write_text("precious")
    assert command("db", "dump", file).code == 2 and file.read_text() == "precious"
    assert "--replace" in command("db", "restore", file).err
    assert command("db", "dump", tmp_path / "real.dump").code == 0
    assert "Nothing was changed" in command("db", "restore", file, "--replace").err
    assert home.data.exists()
    (home.data / "databases" / "neo4j" / "neostore").unlink()
    assert command("db", "restore", tmp_path / "real.dump", "--replace").code == 0
    with connect() as graph:
        assert (faults.answers(graph), census(graph)) == before and graph.check() == []
