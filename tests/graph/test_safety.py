"""What holds with no setting changed. Every server and file here is the test's own."""

import csv
import io
import ipaddress
import socket
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from dendrograph import DatabaseError, InputError, connect
from tests.definitions import tree
from tests.graph.runs import census, result_of, value

LABELS = [
    "it's",
    'say "x"',
    "`tick`",
    "two\nlines",
    "=1+1",
    "'}) DETACH DELETE n //",
    "$token",
    "007",
]


def password(local):
    return Path(local.status()["password_file"]).read_text()


def test_the_server_listens_on_loopback_only(local):
    sockets = psutil.Process(local.status()["pid"]).net_connections()
    listening = [s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"]
    assert len(listening) == 2 and all(ipaddress.ip_address(ip).is_loopback for ip in listening)


def test_the_server_reports_nothing_home(local, graph):
    query = "SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN collect(value)"
    names = ["dbms.usage_report.enabled", "client.allow_telemetry", "server.bolt.telemetry.enabled"]
    assert value(graph, query, names=names) == ["false"] * 3


@pytest.mark.parametrize("auth", [None, ("neo4j", "neo4j")])
def test_the_server_needs_its_password(local, auth):
    with (
        pytest.raises(DatabaseError, match="NEO4J_PASSWORD"),
        connect(local.start(), auth) as graph,
    ):
        graph.collections()


def test_the_password_is_in_no_process_list_log_or_message(local, command, monkeypatch):
    state, secret = local.status(), password(local)
    server, file = psutil.Process(state["pid"]), Path(state["password_file"])
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    texts = [*server.cmdline(), *server.environ().values()]
    texts += [
        path.read_text() for kind in ("logs", "conf") for path in (file.parent / kind).iterdir()
    ]
    outcomes = [command("db", "status"), command("db", "browser", "--no-open")]
    outcomes.append(command("list", "--uri", state["uri"].replace("//", f"//neo4j:{secret}@")))
    monkeypatch.setenv("NEO4J_USERNAME", "nobody")
    monkeypatch.setenv("NEO4J_PASSWORD", secret)
    outcomes.append(command("list", "--uri", state["uri"]))
    assert [outcome.code for outcome in outcomes] == [0, 0, 2, 1]
    assert secret not in "".join(texts) + repr(outcomes)


@pytest.mark.parametrize(
    "change",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Item) CALL (n) { SET n.x = 1 } IN TRANSACTIONS",
        "DROP CONSTRAINT subtree_id",
        "CALL db.createLabel('New')",
        "CREATE USER other SET PASSWORD 'long enough'",
    ],
)
def test_cypher_without_write_changes_nothing(graph, command, change):
    graph.add(result_of(["((a,b),c)"]))
    queries = ("MATCH (n) RETURN n", "SHOW CONSTRAINTS", "SHOW USERS")
    before = [graph.cypher_answer(query) for query in queries]
    code, _, err = command("cypher", change)
    assert code == 2 and "--write" in err
    assert [graph.cypher_answer(query) for query in queries] == before


def test_cypher_with_write_says_what_it_changed(graph, command):
    assert "1 nodes created" in command("cypher", "CREATE (:Note)", "--write").err
    assert census(graph) == {"Note": 1}


def test_load_csv_reads_the_import_folder_and_no_other_file(local, graph, tmp_path):
    folder = Path(local.status()["password_file"]).with_name("import")
    (folder / "inside.csv").write_text("inside\n")
    (tmp_path / "outside.csv").write_text("outside\n")
    (folder.parent / "beside.csv").write_text("beside\n")
    query = "LOAD CSV FROM $url AS row RETURN row"
    assert value(graph, query, url="file:///inside.csv") == ["inside"]
    for url in ((tmp_path / "outside.csv").as_uri(), "file:///../beside.csv"):
        with pytest.raises(InputError):
            value(graph, query, url=url)


def test_load_csv_fetches_no_address(local, graph):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        threading.Thread(target=web.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(InputError):
            graph.cypher(f"LOAD CSV FROM 'http://127.0.0.1:{web.server_port}/x' AS row RETURN row")
        web.shutdown()
    assert asked == []


def test_labels_and_names_stay_text(graph, command):
    g = frozenset([frozenset(LABELS[:4]), frozenset(LABELS[4:])])
    name = graph.add(result_of([g]), name=LABELS[5], study=LABELS[4])
    assert graph.load(name).items == tuple(sorted(LABELS))
    assert tree(value(graph, "MATCH (d:Dendrogram) RETURN d.newick")) == g
    assert graph.frequency_rows(LABELS[:4], within=name)[0]["f_s"] == 1
    out = command("cypher", "MATCH (i:Item) RETURN i.label", "--format", "tsv").out
    cells = {cell for [cell] in csv.reader(io.StringIO(out), delimiter="\t")}
    assert cells == {"i.label", "'=1+1", *LABELS} - {"=1+1"}
    graph.delete(name)
    assert census(graph) == {}


def test_a_server_that_is_down_gets_one_message(command, tmp_path):
    (tmp_path / "t.nwk").write_text("((a,b),c);")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        code, out, err = command("import", tmp_path / "t.nwk", "--uri", uri)
    assert (code, out, err.count("Error")) == (1, "", 1) and f"{uri} does not answer" in err


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_any_server_is_reached_by_its_address(local, graph, command, monkeypatch, scheme):
    monkeypatch.setenv("NEO4J_PASSWORD", password(local))
    monkeypatch.setenv("DENDROGRAPH_URI", local.start().replace("bolt", scheme))
    with connect() as other:
        assert other.database.home is None
        other.add(result_of(["((a,b),c)"]))
    assert command("frequency", "a,b", "--format", "json").json[0]["f_s"] == 1
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "has no database 'absent'" in command("list").err
