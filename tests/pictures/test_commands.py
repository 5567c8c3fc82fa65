import pytest

import dendrograph as dg
from tests.pictures.cases import EXAMPLES, svg_texts

IRIS = EXAMPLES / "iris.csv"
FINS = "--parameters fin,pitch,coating,supplier --outcomes heat_transfer,pressure_drop"
FAMILIES = ["families", EXAMPLES / "fins_synthetic.csv", *FINS.split(), "--condition", "air_speed"]
MAKING = ["ties", "survey", "representatives", "stability", "families", "import"]
READING = ["show", "clusters", "frequency", "compare"]
TREES = "(((a:1,b:1):1,c:2):1,d:3); (((a:1,c:1):1,b:2):1,d:3);"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["ties", IRIS, "--no-store", "--support", "f_rs"], "Relaxed set frequency f_rs"),
        (["survey", IRIS, "--shares", "0.2", "--repeats", "3"], "Clusters in ties"),
        (["representatives", IRIS, "--groups", "3"], "3 groups of 150 items"),
        (["stability", IRIS, "--bootstrap", "10", "--no-store"], "f_s under ties alone"),
        ([*FAMILIES, "--tau", "0.1", "--no-store", "--permutations", "9"], "Sorted into families"),
    ],
)
def test_a_command_draws_its_result(command, tmp_path, arguments, words):
    assert command(*arguments, "--plot", tmp_path / "out.svg").code == 0
    assert words in " ".join(svg_texts((tmp_path / "out.svg").read_bytes()))


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["show", "x"], "The most representative of 2 dendrograms"),
        (["clusters", "x"], "The most representative of 2 dendrograms"),
        (["frequency", "a,b"], "a,b in y"),
        (["compare", "x", "y"], "Distances between collections"),
    ],
)
def test_a_command_draws_what_is_stored(graph, command, tmp_path, arguments, words):
    graph.add(dg.import_trees(TREES), name="x")
    graph.add(dg.import_trees("((a,b),(c,d));"), name="y")
    assert command(*arguments, "--plot", tmp_path / "out.svg").code == 0
    assert words in " ".join(svg_texts((tmp_path / "out.svg").read_bytes()))


@pytest.mark.parametrize(
    "name, start", [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_the_ending_decides_the_format_and_a_repeat_is_the_same_file(
    command, tmp_path, name, start
):
    (tmp_path / "trees.nwk").write_text(TREES)
    contents = set()
    for _ in range(2):
        assert (
            command("import", tmp_path / "trees.nwk", "--no-store", "--plot", tmp_path / name).code
            == 0
        )
        contents.add((tmp_path / name).read_bytes())
    assert len(contents) == 1 and contents.pop().startswith(start)


@pytest.mark.parametrize("name", [*MAKING, *READING])
def test_a_bad_plot_file_is_refused_before_the_input_is_read(command, tmp_path, name):
    (tmp_path / "folder.png").mkdir()
    cures = {"a.jpg": ".png, .svg or .pdf", "none/a.png": "no folder", "folder.png": "is a folder"}
    for file, cure in cures.items():
        outcome = command(name, "absent", "--plot", tmp_path / file)
        assert (outcome.code, outcome.out) == (2, "") and cure in outcome.err


def test_a_report_needs_a_page_and_a_known_name(graph, command, tmp_path):
    assert ".html or .htm" in command("report", "x", "-o", tmp_path / "data.csv").err
    assert command("report", "x", "-o", tmp_path / "r.html").code == 2
    assert list(tmp_path.iterdir()) == []
