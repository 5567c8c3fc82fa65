"""The short form of `python -m tests.graph.faults`, and the other things that go wrong."""

import hashlib
import shutil
import signal
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from dendrograph import DatabaseError
from dendrograph.cypher.server import jars
from tests.graph import faults
from tests.graph.runs import census, result_of


def test_killing_the_command_loses_nothing(graph, tmp_path):
    trials = faults.Trials(tmp_path, 100)
    for storing in (True, False):
        trials.kill("command", storing)


def test_four_writers_and_a_deleter_end_with_the_right_graph(graph, tmp_path):
    faults.crowd(tmp_path, 20)


def test_ctrl_c_ends_storing_with_no_traceback(graph, tmp_path):
    command = faults.launch("import", faults.tree_file(tmp_path, "t", range(2000)))
    while command.poll() is None and not faults.pending(graph):
        time.sleep(0.005)
    command.send_signal(signal.SIGINT)
    assert "Traceback" not in command.communicate()[1] and command.returncode == 130
    assert graph.check() == [] and census(graph) == {}


def test_ctrl_c_ends_a_long_query_on_the_server_too(graph):
    endless = "UNWIND range(1, 1000000000000) AS i RETURN max(i)"
    command = faults.launch("cypher", endless)

    def running():
        return endless in list(graph.cypher("SHOW TRANSACTIONS YIELD currentQuery").currentQuery)

    while command.poll() is None and not running():
        time.sleep(0.02)
    command.send_signal(signal.SIGINT)
    assert "Traceback" not in command.communicate(timeout=20)[1] and command.returncode == 130
    deadline = time.monotonic() + 20
    while running():
        assert time.monotonic() < deadline


def test_a_full_disk_is_named_before_anything_is_written(local, graph, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1_000_000))
    with pytest.raises(DatabaseError, match="too full: it has 1 MB free"):
        graph.add(result_of(["(a,b)"]))
    assert census(graph) == {}


def test_a_broken_download_is_refused_and_the_next_try_mends_it(tmp_path, monkeypatch):
    jar = jars.Jar("g", "a", "1", "", 5, hashlib.sha256(b"sound").hexdigest())
    served, cached = tmp_path / "mirror/g/a/1/a-1.jar", tmp_path / "cache" / jar.name
    served.parent.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("DENDROGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        with pytest.raises(DatabaseError, match=r"Could not download a .* run the command again"):
            jars.fetch([jar], cached.parent)
        served.write_bytes(b"sou")
        with pytest.raises(DatabaseError, match="wrong SHA-256"):
            jars.fetch([jar], cached.parent)
        assert not cached.exists()
        served.write_bytes(b"sound")
        for _ in range(2):
            jars.fetch([jar], cached.parent)
            assert cached.read_bytes() == b"sound"
            cached.write_bytes(b"rot")
        mirror.shutdown()
