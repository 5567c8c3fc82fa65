from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.transforms import Bbox

import dendrograph as dg
from dendrograph import plots
from dendrograph.plots import style
from tests.pictures.cases import (
    AWKWARD,
    EXAMPLES,
    awkward,
    bush,
    drawn_texts,
    experiment,
    iris,
    ladder,
    noisy_iris,
    overlapping,
    svg_texts,
)

OF_COLLECTIONS = [plots.dendrogram, plots.face_to_face, plots.cooccurrence, plots.frequency_by_size]
OF_FAMILIES = [
    plots.cut_dendrogram,
    plots.clique_graph,
    plots.aggregate,
    plots.groups,
    plots.relevance,
]


def check_readable(ax, monkeypatch):
    texts = drawn_texts(ax.figure, monkeypatch)
    assert overlapping(texts) == []
    page = ax.figure.bbox.padded(1)
    assert [
        t for t, box in texts if not (page.contains(*box.min) and page.contains(*box.max))
    ] == []
    assert ax.get_title("left") and all(
        each.get_xlabel() for each in {ax, *ax.child_axes[1:]} if each.get_xticks().size
    )


@pytest.mark.parametrize("draw", OF_COLLECTIONS)
@pytest.mark.parametrize("result", [awkward, iris, bush, ladder])
def test_pictures_of_collections_are_readable_at_any_size(draw, result, monkeypatch):
    check_readable(draw(result()), monkeypatch)


@pytest.mark.parametrize("draw", OF_FAMILIES)
@pytest.mark.parametrize("shape", [(3, 3), (5, 30), (8, 250)])
def test_pictures_of_families_are_readable_at_any_size(draw, shape, monkeypatch):
    check_readable(draw(experiment(*shape)), monkeypatch)


@pytest.mark.parametrize("result", [awkward, iris, bush, ladder, noisy_iris])
def test_no_frequency_is_written_across_a_branch(result, monkeypatch):
    ax = plots.dendrogram(result())
    boxes = [box for text, box in drawn_texts(ax.figure, monkeypatch) if box.x1 <= ax.bbox.x1]
    paths = [path for drawn in ax.collections[:2] for path in drawn.get_paths()]
    pairs = [pair for path in paths for pair in pairwise(ax.transData.transform(path.vertices))]
    lines = [Bbox(pair) for pair in pairs if np.isclose(*pair).any()]
    assert len(lines) > 10 and any(text.get_visible() for text in ax.texts)
    assert [box for box in boxes if box.count_overlaps(lines)] == []


def test_every_uncertain_branch_of_the_iris_has_its_frequency(monkeypatch):
    texts = drawn_texts(plots.dendrogram(iris(), rows=40).figure, monkeypatch)
    assert [text for text, _ in texts].count("0.50") == 12


def test_the_reach_of_an_interval_is_never_understated():
    ax = plots.dendrogram(noisy_iris(), rows=150)
    rows = [row for row in noisy_iris().support_rows() if row["in_reference"] and row["size"] < 150]
    reaches = [max(abs(bound - row["f_s"]) for bound in row["f_s_interval"]) for row in rows]
    written = [float(text.get_text().split("±")[1]) for text in ax.texts]
    spare = np.sort(written) - np.sort(reaches)
    assert (spare >= 0).all() and (spare < 0.01).all()


def test_a_tree_folds_to_fit_the_axes_that_it_is_given(monkeypatch):
    _, (ax, _) = pyplot.subplots(2, figsize=(6, 8), layout="constrained")
    assert plots.dendrogram(iris(), ax) is ax
    assert 10 < len(ax.get_yticks()) < 30
    check_readable(ax, monkeypatch)
    assert len(plots.dendrogram(iris(), rows=150).get_yticks()) == 150
    _, ax = pyplot.subplots(figsize=(6, 6), layout="constrained")
    check_readable(plots.dendrogram(iris(), ax, rows=50), monkeypatch)


def test_branches_are_labelled_and_coloured_by_the_chosen_frequency():
    result = dg.import_trees("(((a,b),c),d); (((a,b),c),d); (((a,b),c),d); (((a,c),b),d);")
    expected = {"f_s": [0.75], "f_g": [0.75] * 3, "f_rs": [11 / 12]}
    for support, values in expected.items():
        ax = plots.dendrogram(result, support=support)
        assert [text.get_text() for text in ax.texts] == [f"{value:.2f}" for value in values]
        assert ax.collections[-1].get_facecolors() == pytest.approx(style.FREQUENCY(values))
    own = dg.Dendrogram.from_newick("((a,c),(b,d));")
    assert {text.get_text() for text in plots.dendrogram(result, tree=own).texts} == {
        "0.25",
        "0.00",
    }


def test_the_scale_of_frequencies_darkens_steadily():
    linear = style.FREQUENCY(np.linspace(0, 1, 20))[:, :3] ** 2.2
    assert (np.diff(linear @ [0.2126, 0.7152, 0.0722]) < 0).all()


@pytest.mark.parametrize("draw", [plots.dendrogram, plots.cooccurrence, plots.frequency_by_size])
def test_estimates_and_only_they_are_marked(draw, monkeypatch):
    sampled = dg.stability([0, 1, 2, 10], noise=0.1, replicates=50)
    for result, estimated in ((sampled, True), (awkward(), False)):
        words = " ".join(text for text, _ in drawn_texts(draw(result).figure, monkeypatch))
        assert ("estimate" in words.lower()) == ("95%" in words) == estimated


@pytest.mark.parametrize("draw", [plots.dendrogram, plots.face_to_face, plots.cooccurrence])
def test_labels_appear_as_typed(draw, tmp_path):
    plots.save(draw(awkward()), tmp_path / "out.svg")
    texts = {text.split("  [")[0] for text in svg_texts((tmp_path / "out.svg").read_bytes())}
    assert set(AWKWARD) <= texts


def test_a_control_character_leaves_a_valid_file(tmp_path):
    plots.save(dg.import_trees("(('a\x07\tb',c),d);"), tmp_path / "out.svg")
    assert r"a\x07\tb" in svg_texts((tmp_path / "out.svg").read_bytes())


def test_an_infinite_height_is_drawn_and_named():
    table = {"fin": list("abcd"), "x": [0, 0, 1, 1.1], "y": [1, 1.1, 0, 0]}
    ax = plots.cut_dendrogram(dg.families(table, parameters="fin", outcomes="x,y", tau=0.2))
    assert "∞" in [text.get_text() for text in ax.texts] and np.isfinite(ax.get_xlim()).all()


@pytest.mark.parametrize(
    "draw, message",
    [
        (partial(plots.dendrogram, support="f_x"), "no frequency 'f_x'"),
        (partial(plots.dendrogram, support="f_g"), "unrooted"),
        (partial(plots.dendrogram, rows=1), "2 to 3,000 rows"),
        (partial(plots.dendrogram, scale="wide"), "no scale 'wide'"),
        (lambda found: plots.dendrogram(found, tree=awkward().representative()), "same items"),
        (lambda found: plots.face_to_face(found, awkward()), "in common"),
        (plots.cooccurrence, "--outgroup"),
        (partial(plots.cooccurrence, groups=2, height=1), "not both"),
    ],
)
def test_bad_choices_are_named(draw, message):
    with pytest.raises(dg.InputError, match=message):
        draw(dg.import_trees("((a,b),c,d); ((a,c),b,d);"))


def test_a_survey_has_its_three_figures(monkeypatch):
    survey = dg.survey(EXAMPLES / "iris.csv", shares=[0.2, 0.5], repeats=5, linkage="single")
    for draw in (plots.dendrogram_counts, plots.tie_sizes, plots.frequency_by_size):
        check_readable(draw(survey), monkeypatch)
    dots = np.concatenate(
        [c.get_offsets() for c in plots.dendrogram_counts(survey).collections[::2]]
    )
    assert sorted(dots[:, 1]) == sorted(survey.runs["log10_dendrograms"])


def test_every_result_is_a_small_table_in_a_notebook():
    stability = dg.stability([0, 1, 2, 10], noise=0.1, replicates=20)
    for result in (awkward(), awkward().representative(), experiment(3, 3), stability, ladder()):
        html = result._repr_html_()
        assert "<table" in html and html.count("<tr") < 25 and "<b>x" not in html
