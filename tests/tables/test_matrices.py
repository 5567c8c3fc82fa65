"""One matrix in every layout, and matrices that are wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

from tests.real_data import real

DISTANCES = [1.5, 2, 3, 4, 5, 6]
SQUARE = ",a,b,c,d\na,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n"
ROWS = SQUARE.split("\n", 1)[1]
PAIRS = "a b 1.5\na c 2\nd a 3\nb c 4\nb d 5\nc d 6\n"

OBVIOUS = {
    "square": SQUARE,
    "named corner": "id" + SQUARE,
    "R's short header": SQUARE[1:].replace(",", " "),
    "decimal commas": SQUARE.replace(",", ";").replace(".", ","),
    "title": "Distances in km\n\n" + SQUARE,
    "header in capitals": ",A,B,C,D\n" + ROWS,
    "columns in another order": ",d,a,b,c\na,3,0,1.5,2\nb,5,1.5,0,4\nc,6,2,4,0\nd,0,3,5,6\n",
    "labels last": "\n".join(",".join(line.split(",")[::-1]) for line in SQUARE.splitlines()),
    "dashes on the diagonal": SQUARE.replace(",0", ",-"),
    "lower": ",a,b,c,d\na,0\nb,1.5,0\nc,2,4,0\nd,3,5,6,0\n",
    "upper, no diagonal": ",a,b,c,d\na,,1.5,2,3\nb,,,4,5\nc,,,,6\nd,,,,\n",
    "PHYLIP square": "  4\n" + ROWS.replace(",", "  "),
    "PHYLIP wrapped": "4\na 0 1.5\n 2 3\nb 1.5 0\n 4 5\nc 2 4\n 0 6\nd 3 5\n 6 0\n",
    "PHYLIP lower": "4\na\nb 1.5\nc 2 4\nd 3 5\n  6\n",
    "PHYLIP upper": "4\na 1.5 2 3\nb 4 5\nc 6\nd\n",
    "PHYLIP lower with diagonal": "4\na 0\nb 1.5 0\nc 2 4 0\nd 3 5 6 0\n",
    "mothur": "4\na\t\nb\t1.5\t\nc\t2\t4\t\nd\t3\t5\t6\t\n",
}
DECLARED = {
    "no header": ROWS,
    "no labels": "a,b,c,d\n0,1.5,2,3\n1.5,0,4,5\n2,4,0,6\n3,5,6,0\n",
    "bare lower": "a\nb,1.5\nc,2,4\nd,3,5,6\n",
    "bare lower with diagonal": "a,0\nb,1.5,0\nc,2,4,0\nd,3,5,6,0\n",
    "bare upper": "a,0,1.5,2,3\nb,,0,4,5\nc,,,0,6\nd,,,,0\n",
    "as R prints it": "    a b c\nb 1.5\nc 2 4\nd 3 5 6\n",
    "pairs": PAIRS,
    "pairs with a header": "from,to,km\n" + PAIRS.replace(" ", ","),
    "pairs both ways": PAIRS + "b a 1.5\na a 0\n",
}
REFUSED = {
    "asymmetric": (SQUARE.replace("b,1.5", "b,1.6"), "row 'a', column 'b' has 1.5, but row 'b'"),
    "negative": (SQUARE.replace("1.5", "-1.5"), "from 'a' to 'b' is -1.5"),
    "huge": (SQUARE.replace("1.5", "-1e308"), "past the limit"),
    "blank": (SQUARE.replace("1.5", ""), "no value for row 'a', column 'b'"),
    "diagonal": (SQUARE.replace("c,2,4,0", "c,2,4,1"), "from 'c' to itself is 1"),
    "text": (SQUARE.replace("c,2", "c,far"), "line 4 ('c'), column 'a': 'far'"),
    "other names": (SQUARE.replace("\nd", "\ne"), "row 'e' has no column"),
    "repeated name": (SQUARE.replace("d", "c"), "'c' repeats"),
    "not square": (
        SQUARE.rsplit("d", 1)[0] + "\n" + "e,1,1,1,1\nf,1,1,1,1",
        "5 rows and 4 columns",
    ),
    "missing pair": (PAIRS.replace("b d 5\n", ""), "no value for the pair 'b', 'd'"),
    "pair twice": (PAIRS + "a b 7\n", "'a', 'b' is listed again"),
    "short PHYLIP row": ("4\na\nb 1.5\nc 2\nd 3 5 6\n", "line 4: expected a label and 2 numbers"),
    "too few PHYLIP rows": ("5\na\nb 1.5\nc 2 4\nd 3 5 6\n", "announces 5 items"),
    "two PHYLIP matrices": (OBVIOUS["PHYLIP upper"] * 2, "follows the matrix"),
}


@pytest.mark.parametrize("layout", OBVIOUS | DECLARED)
def test_every_layout(read, layout):
    text = (OBVIOUS | DECLARED)[layout]
    for found in [read(text, distances=True)] + ([read(text)] if layout in OBVIOUS else []):
        assert found.labels == tuple("abcd")
        assert found.distances.tolist() == DISTANCES
        assert found.method["metric"] == "distances"


@pytest.mark.parametrize("layout", DECLARED)
def test_a_matrix_is_never_clustered_as_a_table(refusal, layout):
    assert "--distances" in refusal(DECLARED[layout])


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_matrix(refusal, text, message):
    assert message in refusal(text, distances=True)


@pytest.mark.parametrize(
    "names", [("Site 1", "Site 2", "Site 3"), ("1", "2", "3"), ("A very long name", "NA", "b 2")]
)
def test_phylip_names(read, names):
    for layout in ("3\n{}\n{} 1\n{} 2\n  3\n", "3\n{} 0 1 2\n{} 1 0 3\n{} 2 3 0\n"):
        found = read(layout.format(*names))
        assert (found.labels, found.distances.tolist()) == (names, [1, 2, 3])


def test_a_matrix_that_lost_a_row_is_not_taken_for_a_table(refusal):
    assert "'d' on one side only" in refusal(SQUARE.replace("d,3,5,6,0", ""))


def test_a_misspelt_label_is_named(refusal):
    assert "'d', 'e' on one side only" in refusal(SQUARE.replace("\nd", "\ne"))


def test_wrapped_lines_are_not_counted_as_items(read):
    rows = "".join(f"n{i}" + " 1\n" * i + "\n" for i in range(260))
    assert len(read(f"260\n{rows}").labels) == 260


def test_frames_and_arrays(read, refusal):
    square = squareform(DISTANCES)
    frame = pd.DataFrame(square, index=list("abcd"), columns=list("abcd"))
    pairs = frame.stack().reset_index()
    for source in (frame, pairs, square, np.array(DISTANCES), frame.reset_index(drop=True)):
        assert read(source, distances=True).distances.tolist() == DISTANCES
    assert read(frame).distances.tolist() == DISTANCES
    assert "--distances" in refusal(square)
    assert read(square, observations=True).points.tolist() == square.tolist()
    assert "--metric does not apply" in refusal(frame, metric="cosine")


def test_numbers_as_labels_are_matched_by_name(read):
    frame = pd.DataFrame(squareform(DISTANCES), [1, 2, 3, 4], [1, 2, 3, 4]).iloc[:, ::-1]
    for source in (frame, frame.to_csv()):
        assert read(source).distances.tolist() == DISTANCES


def test_rounding_noise_is_not_asymmetry(read, refusal):
    pair = ",A,B\nA,0,0.3\nB,{},0\n"
    assert read(pair.format("0.30000000000000004")).distances == pytest.approx([0.3])
    assert "not symmetric" in refusal(pair.format("0.4"))


def test_similarities(read, refusal):
    text = ",a,b,c\na,1,.75,-.5\nb,.75,1,0\nc,-.5,0,1\n"
    assert "--similarities" in refusal(text)
    assert "--similarities" in refusal(text, distances=True)
    found = read(text, similarities=True)
    assert (found.distances.tolist(), found.noise) == ([0.25, 1.5, 1], 1e-12)
    assert read(",a,b\na,100,97\nb,97,100\n", similarities=True).distances.tolist() == [3]
    assert "--distances" in refusal(SQUARE, similarities=True)


@pytest.mark.parametrize(
    ("name", "items", "pair", "distance"),
    [
        ("mothur_lower_10.dist", 10, ("F3D1", "F3D11"), 0.547535),
        ("mothur_square_10.dist", 10, ("F3D1", "F3D11"), 0.547535),
        ("phylip_lower_wrapped_14.dist", 14, ("Human", "Squir Monk"), 1.0557),
        ("phylip_lower_wrapped_14.dist", 14, ("Human", "Chimp"), 0.2712),
        ("phylip_square_7.dist", 7, ("Gibbon", "Mouse"), 1.5232),
        ("qiime_moving_pictures.tsv", 33, ("L1S105", "L1S140"), 0.5390370298457626),
        ("r_write_csv2_usarrests.csv", 12, ("Alabama", "Alaska"), 37.1770090243957),
        ("r_write_csv_eurodist.csv", 21, ("Athens", "Hook of Holland"), 3030),
        ("r_write_csv_numeric_labels.csv", 12, ("2", "3"), 0.3),
        ("r_write_table_eurodist.txt", 21, ("Athens", "Hook of Holland"), 3030),
        ("wikipedia_upgma.csv", 5, ("d", "e"), 43),
    ],
)
def test_real_matrices(read, name, items, pair, distance):
    found = read(real(f"distances/{name}"))
    assert len(found.labels) == items
    assert squareform(found.distances)[tuple(map(found.labels.index, pair))] == distance
