import subprocess
import sys

import pytest

from dendrograph.commands.compare import Show
from tests.compare.cases import store
from tests.graph.runs import result_of


@pytest.fixture
def two(graph):
    store(graph, "x", "(((a,b),c),d); (((a,b),c),d); (((a,b),c),d); (((a,c),b),d);", "x")
    store(graph, "y", "(((a,c),b),d);", "x")


def test_the_table_leads_with_the_answer(command, two):
    assert command("compare", "x").out.splitlines()[:3] == [
        "2 collections on 4 common items hold 3 clusters: 2 shared, 1 private to one.",
        "In one's majority and excluded by another's: 2.",
        "Dendrograms that all hold: 1. Subtrees: 3.",
    ]


def test_json_and_tsv_are_complete(command, graph, two):
    assert command("compare", "x", "y", "--format", "json").json == graph.compare("x").report()
    lines = command("compare", "x", "y", "--format", "tsv").out.splitlines()
    assert lines[0] == "members\tsize\tstatus\tdifference\tf_s:x\tf_s:y\trival\trival_in"
    assert lines[1] == "a,c\t2\tshared\t0.75\t0.25\t1.0\ta,b\tx" and len(lines) == 4


@pytest.mark.parametrize("show", [None, *Show])
def test_every_table_marks_estimates(command, graph, two, show):
    graph.add(result_of(["(((a,b),c),d)"] * 5 + ["((a,d),(b,c))"], sample=True), "drawn")
    outcome = command("compare", "drawn", "x", "y", *(["--show", show] if show else []))
    assert outcome.code == 0 and outcome.out.count("~") > 1


def test_labels_and_names_stay_text(command, graph):
    store(graph, "<i>", "(('=1+1','<b>'),'c}) //');")
    store(graph, "size", "(('=1+1','c}) //'),'<b>');")
    html = graph.compare("<i>", "size")._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html and "<i>" not in html
    assert "\n=" not in command("compare", "<i>", "size", "--format", "tsv").out
    rows = command("recipe", "companions", "c}) //", "--in", "size", "--format", "json").json
    assert [row["companion"] for row in rows] == ["=1+1"]


def test_recipes_are_listed_printed_and_run(command, two):
    assert "joint_frequency CLUSTER..." in command("recipe").out
    assert "// :param" in command("recipe", "joint-frequency", "--cypher").out
    asked = ("recipe", "joint_frequency", "a,b", "a,b,c", "--where", "name=x", "--format", "json")
    assert [row["joint"] for row in command(*asked).json] == [0.75]


def test_frequency_says_how_many_items_are_common(command, graph, two):
    store(graph, "z", "(((a,e),b),c);")
    outcome = command("frequency", "a,b,e", "--common-items", "--format", "json")
    assert [(row["cluster"], row["f_s"]) for row in outcome.json] == [
        ("a,b", f) for f in (0.75, 0, 1)
    ]
    assert "3 common items" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare", "two or more collections"),
        ("compare y y", "two or more collections"),
        ("compare x yy", "Did you mean 'y'"),
        ("compare y apart", "needs 3 common items, and these collections have 0"),
        ("compare x --same a", "OLD=NEW"),
        ("compare x --where kind", "KEY=VALUE"),
        ("frequency a,b --where knd=ties", "Did you mean kind"),
        ("frequency a,b --where kind=ties", "No collection has kind=ties"),
        ("frequency a,b,p,q --common-items", "Choose fewer collections"),
        ("recipe joint", "Did you mean joint_frequency"),
        ("recipe companions", "companions ITEM"),
        ("recipe companions aa", "Unknown item aa. Did you mean a"),
        ("recipe companions a --top 0", "1 or more"),
        ("recipe companions a --least 0.5", "takes no --least"),
        ("recipe robust_clusters --least 95", "from 0 to 1"),
        ("recipe occurrence ((a,b),c)", "take a set"),
        ("recipe differences x w", "no collection 'w'"),
        ("recipe differences x y --in x", "without --in"),
    ],
)
def test_bad_input_gets_one_clear_error(command, graph, two, arguments, message):
    store(graph, "apart", "((p,q),r);")
    outcome = command(*arguments.split())
    assert (outcome.code, outcome.out) == (2, "") and message in outcome.err


def test_comparing_as_stored_loads_no_heavy_library(two):
    script = (
        "import sys; from dendrograph.commands.main import main\n"
        "try: main(['compare', 'x', 'y'])\n"
        "finally: print(sorted({'numba', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.endswith("[]\n")
