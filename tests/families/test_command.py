import csv
import io
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
FINS = (
    *("families", EXAMPLES / "fins_synthetic.csv", "--parameters", "fin,pitch,coating,supplier"),
    *("--outcomes", "heat_transfer,pressure_drop", "--condition", "air_speed"),
)
TABLE = (
    "fin,gap,flow,heat\na,0.5,1,10\nb,0.5,1,11\nc,1.5,1,30\na,0.5,2,20\nb,0.5,2,21\nc,1.5,2,22\n"
)
ROLES = {"--parameters": "fin,gap", "--outcomes": "heat", "--condition": "flow", "--tau": "0.15"}


@pytest.fixture
def analyse(command, tmp_path):
    def run(text=TABLE, **changes):
        (tmp_path / "t.csv").write_text(text)
        options = ROLES | {f"--{key.replace('_', '-')}": value for key, value in changes.items()}
        given = [f"{key}={value}" for key, value in options.items() if value is not None]
        return command("families", tmp_path / "t.csv", *given, "--no-store", "--format", "json")

    return run


def test_the_example_is_what_its_script_makes():
    made = runpy.run_path(EXAMPLES / "make_fins.py")["rows"]()
    kept = (EXAMPLES / "fins_synthetic.csv").read_text().splitlines()[1:]
    assert kept == [",".join(map(str, row)) for row in made]


def test_every_format_gives_the_planted_structure(command):
    given = (*FINS, "--tau", "0.1,0.2", "--share", "0.75", "--no-store")
    found = command(*given, "--format", "json").json
    assert [len(family) for family in found["families"]] == [6, 6, 6, 6, 3, 3, 3, 3]
    assert [family["size"] for family in found["loose_families"]] == [12, 12, 6, 6]
    assert found["relevance"][0]["parameters"] == ["fin"]
    assert [len(each["families"]) for each in found["aggregates"][:2]] == [8, 4]
    rows = csv.DictReader(io.StringIO(command(*given, "--format", "tsv").out), delimiter="\t")
    families = [row for row in rows if (row["table"], row["over"]) == ("family", "all")]
    assert [row["members"].count(",") + 1 for row in families] == [6, 6, 6, 6, 3, 3, 3, 3]
    shown = command(*given).out
    assert "8 families hold 36 of 36 items, together in all 8 reductions" in shown
    assert "fin + pitch" in shown


def test_without_a_threshold_the_groups_at_each_are_shown(command):
    outcome = command(*FINS, "--no-store")
    assert "Groups at other thresholds" in outcome.out
    assert "--tau 0.07,0.1,0.15,0.2,0.3" in outcome.err


@pytest.mark.parametrize(
    ("text", "changes", "words"),
    [
        (TABLE.replace(",21", ","), {}, ["line 6", "'heat'", "missing", "--incomplete"]),
        (TABLE.replace(",21", ",warm"), {}, ["line 6", "'warm'"]),
        (TABLE.replace(",21", ",1e200"), {}, ["line 6", "unit"]),
        (TABLE.replace("b,0.5,2,21\n", ""), {}, ["'fin=b;gap=0.5'", "'flow=2'", "--incomplete"]),
        (TABLE.replace("b,0.5,2", ",0.5,2"), {}, ["line 6", "'fin'", "blank"]),
        (TABLE.replace("b,0.5,2", "b,0.50,2"), {}, ["'0.50'", "'0.5'", "one number"]),
        (TABLE.replace("b,0.5,2", "B,0.5,2"), {}, ["'B'", "'b'", "only in case"]),
        (TABLE.replace("a,0.5,2", "a,0.5,22"), {}, ["absent", "line 5 has '22'", "spelling"]),
        (TABLE, {"condition": None}, ["line 2 and line 5", "'flow'", "--condition"]),
        (TABLE, {"outcomes": "haet"}, ["'haet'", "Did you mean 'heat'"]),
        (TABLE, {"outcomes": None}, ["--outcomes", "'heat'"]),
        (TABLE, {"parameters": None}, ["--parameters", "'fin'"]),
        (TABLE, {"outcomes": "heat,gap"}, ["'gap'", "one role"]),
        (TABLE, {"label": "gap", "parameters": "fin"}, ["'fin'", "'a' in line 2", "'b' in line 3"]),
        (TABLE, {"tau": "0"}, ["--tau", "'0'", "above 0"]),
        (TABLE, {"tau": "0.1,-0.2"}, ["--tau", "'-0.2'"]),
        (TABLE, {"tau": "nan"}, ["--tau", "'nan'"]),
        (TABLE, {"tau": "heat=5:0.1"}, ["--tau", "'heat=5'", "'1'"]),
        (TABLE, {"aspect_ratio": "5"}, ["--aspect-ratio", "no outcome"]),
        (TABLE, {"aspect_ratio": "gap=5"}, ["'gap'", "not an outcome"]),
        (TABLE, {"aspect_ratio": "heat=0"}, ["--aspect-ratio", "'0'"]),
        (TABLE, {"uncertainty": "5"}, ["--uncertainty", "below 1"]),
        (TABLE, {"share": "80"}, ["--share", "at most 1"]),
        (TABLE, {"incomplete": "drop"}, ["'drop'", "drop-conditions"]),
        ("fin,gap,flow,heat\na,1,1,5\na,1,2,6\n", {}, ["fewer than two configurations"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_bad_input_gets_a_message_that_names_it(analyse, text, changes, words):
    outcome = analyse(text, **changes)
    assert (outcome.code, outcome.out) == (2, "")
    assert all(word in outcome.err for word in words), outcome.err


@pytest.mark.parametrize("gap", ["", "c,1.5,1,\n"])
def test_what_is_incomplete_can_be_dropped(analyse, gap):
    text = TABLE.replace("c,1.5,1,30\n", gap)
    fewer_items = analyse(text, incomplete="drop-configurations")
    assert (fewer_items.json["items"], fewer_items.json["total"]) == (2, 2)
    assert "fin=c;gap=1.5" in fewer_items.err
    fewer_conditions = analyse(text, incomplete="drop-conditions")
    assert [len(family) for family in fewer_conditions.json["families"]] == [3]
    assert "flow=1" in fewer_conditions.err


@pytest.mark.parametrize("role", ["replicate", "ignore"])
def test_replicates_are_averaged(analyse, role):
    outcome = analyse(condition=None, **{role: "flow"})
    assert outcome.json["reductions"][0]["cliques"][0]["diameter"] == pytest.approx(1 - 15 / 16)
    assert "Averaged up to 2 replicates" in outcome.err


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace(",", ";").replace(".", ","),
        "Wind tunnel, March\n\n" + TABLE.replace("\n", "\r\n") + ",,,\n",
        TABLE[:18] + "".join(reversed(TABLE[18:].splitlines(True))),
    ],
    ids=["semicolons", "title", "reversed"],
)
def test_another_way_of_saving_gives_the_same_result(analyse, text):
    assert analyse(text).json | {"notes": []} == analyse().json | {"notes": []}
