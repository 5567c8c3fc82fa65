import io
import subprocess
import sys
from pathlib import Path

import pytest

from tests.graph.runs import census, result_of

PROGRAM = Path(sys.executable).with_name("dendrograph")
TREES = ["(((a,b),c),d)", "((a,b),(c,d))"]


@pytest.fixture
def stored(graph):
    graph.add(result_of(TREES, "two"), study="tiny")
    return graph


def test_frequency(stored, command, tmp_path):
    [row] = command("frequency", "((a,b),c)", "--format", "json").json
    assert row == {
        "collection": "two", "cluster": "((a,b),c)", "f_g": 0.5, "f_rg": 0.75, "f_s": 0.5,
        "f_rs": 0.875, "exact": True, "missing": [], "status": "present", "kind": "imported",
    }  # fmt: skip
    (tmp_path / "clusters").write_text("a,b,c\r\n\n(c,d);\n")
    lines = command("frequency", "--file", tmp_path / "clusters", "--in", "tiny").out.splitlines()
    assert [line.split() for line in lines[2:]] == [
        ["two", "a,b,c", "0.5", "0.875"],
        ["two", "c,d", "0.5", "0.5", "0.5", "0.75"],
    ]


def test_frequency_in_a_tree_file_needs_no_database(command, tmp_path):
    (tmp_path / "t.nwk").write_text(";".join(TREES) + ";")
    header, row = command("frequency", "--trees", tmp_path / "t.nwk", "c,d").out.splitlines()
    assert dict(zip(header.split("\t"), row.split("\t"), strict=True))["f_s"] == "0.5"


def test_list_show_clusters_and_delete(stored, command):
    assert command("list").out.splitlines()[2].split() == [
        "two",
        "tiny",
        "imported",
        "4",
        "2",
        "all",
    ]
    assert command("show", "two").out.startswith("two: 2 dendrograms of 4 items.\n2 of 4 clusters")
    rows = command("clusters", "two", "--format", "json").json
    assert [("".join(row["members"]), row["f_s"]) for row in rows] == [
        ("ab", 1), ("abcd", 1), ("cd", 0.5), ("abc", 0.5),
    ]  # fmt: skip
    rows = command("clusters", "two", "--contrasts", "--format", "json").json
    assert {row["subtree"]: row["f_rg"] for row in rows}["((a,b),c)"] == 0.75
    for options in ((), ("--contrasts",)):
        shown = command("clusters", "two", *options).out
        assert "c,d" in shown and "\na,b " not in shown and "\n(a,b) " not in shown
    assert command("delete", "two").code == 0
    assert command("list", "--format", "json").json == []


def test_cypher_takes_parameters_files_and_standard_input(stored, command, tmp_path, monkeypatch):
    query = "RETURN $n + 1 AS n, $text AS text, $list AS list"
    options = ("-p", "n=1", "-p", "text=007", "--param", 'list=["a"]', "--format", "json")
    (tmp_path / "q.cypher").write_text(f"// A comment.\n{query};\n")
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(query.encode())))
    )
    for source in ((query,), ("--file", tmp_path / "q.cypher"), ("-",)):
        assert command("cypher", *source, *options).json == [{"n": 2, "text": "007", "list": ["a"]}]


def test_cypher_gives_nodes_and_paths_as_plain_data(stored, command):
    query = "MATCH p = (:Study)-->(c) RETURN p, c.created AS created, 0.0 / 0.0 AS nan"
    [row] = command("cypher", query, "--format", "json").json
    assert [step.get("name") for step in row["p"]] == ["tiny", None, "two"]
    assert row["created"].startswith("20") and row["nan"] is None
    assert list(stored.cypher("MATCH (n:Nothing) RETURN n.x AS x").columns) == ["x"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("frequency", "a,Z"), "Unknown item Z"),
        (("frequency", "a"), "two or more items"),
        (("frequency",), "Name a cluster"),
        (("frequency", "a,b", "--in", "twoo"), "Did you mean 'two'"),
        (("show", "three"), "There is no collection 'three'"),
        (("show", "\udcff"), "not UTF-8"),
        (("import", "t.nwk", "--store-all", "--no-store"), "only one of"),
        (("cypher", "MATCH (n RETURN n"), "Invalid input"),
        (("cypher", "RETURN $x"), "--param"),
        (("cypher", "RETURN $x", "-p", "x=[a]"), "not JSON"),
        (("cypher", "RETURN $x", "-p", f"x={10**30}"), "parameter"),
        (
            ("cypher", "UNWIND range(1, 10000000000) AS i RETURN max(i)", "--timeout", "0.1"),
            "--timeout",
        ),
        (("list", "--uri", "localhost:7687"), "bolt://"),
    ],
)
def test_bad_input_gets_one_message(stored, command, arguments, message):
    code, out, err = command(*arguments)
    assert (code, out, err.count("Error:")) == (2, "", 1) and message in err


def test_storing_names_each_collection_and_tells_a_repeat(graph, command, tmp_path):
    (tmp_path / "t.csv").write_text("id,x,y\na,0,1\nb,1,0\nc,9,8\nd,7,9\n")
    line = ("stability", tmp_path / "t.csv", "--bootstrap", 5, "--noise", 0.1, "--name", "run")
    assert command(*line, "--store-all").err.endswith("Stored as run.\nStored as run-noise.\n")
    assert command(*line).err.count("already stored") == 2
    assert "dendrograms may lack" in command("clusters", "run").out


def test_short_commands_load_no_heavy_library(stored):
    script = (
        "import sys; from dendrograph.commands.main import app\n"
        "for line in ('frequency ((a,b),c)', 'list', 'show two', 'cypher RETURN(1)'):\n"
        "    app(line.split(), standalone_mode=False)\n"
        "print({'numba', 'scipy', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ended.stdout.endswith("set()\n"), ended.stderr


def test_a_result_is_stored_even_if_nobody_reads_the_answer(graph, tmp_path):
    (tmp_path / "t.nwk").write_text("((a,b),c);")
    with subprocess.Popen([PROGRAM, "import", tmp_path / "t.nwk"], stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert run.returncode == 0 and census(graph)["Collection"] == 1
