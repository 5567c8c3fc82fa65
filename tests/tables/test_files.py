"""One table, saved in the ways that people save it."""

import gzip
import hashlib
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.proximities import read_proximities

CLEAN = "name,x,y,z\na b,1.5,2,-3\nc,0.25,4,1\nd,7,1200,0\ne,3,3,3.5\n"
LABELS = ("a b", "c", "d", "e")
POINTS = [[1.5, 2, -3], [0.25, 4, 1], [7, 1200, 0], [3, 3, 3.5]]
HEADER, BODY = CLEAN.split("\n", 1)
SPACED = CLEAN.replace("a b", '"a b"').replace(",", " ")

SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces": SPACED,
    "aligned": SPACED.replace(" 1", "     1").replace("\n", "  \n  "),
    "R's short header": SPACED.removeprefix("name "),
    "blank corner": CLEAN.removeprefix("name"),
    "QIIME's header": "# Made from a biom file\n#OTU ID" + CLEAN[4:].replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "space after commas": CLEAN.replace(",", ", "),
    "empty rows": CLEAN.replace("\nc", "\n\n,,,\n  \nc") + ",,,\n\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "empty last cells below the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty middle column": CLEAN.replace(",", ",,"),
    "title": "Results,,,\n,,,\n" + CLEAN,
    "title with spaces": "Results of the 2019 trial, by plot\n" + SPACED,
    "details": "Year,2018\nRun,5\n" + CLEAN,
    "comments": "# Made by hand, at noon, in May, 2019\n# Twice\n" + CLEAN,
    "column groups": "Plot,Sizes,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "total": CLEAN + "Total,11.75,1209,1.5\n",
    "typographic minus": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
    "labels last": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "no-break space": CLEAN.replace("a b", "a\xa0b"),
    "saved index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "years": "name,2000,2010,2020\n" + BODY,
    "gzip": gzip.compress(CLEAN.encode()),
}

REFUSED = {
    "empty": ("\n\n", "is empty"),
    "header alone": (HEADER, "nothing below this header"),
    "one item": ("name,x\na,1\n", "has 1 item."),
    "labels alone": ("name\na\nb\n", "no column of values"),
    "text cell": (CLEAN.replace("1200", "about 5"), "line 4 ('d'), column 'y': 'about 5'"),
    "underscore": (CLEAN.replace("1200", "1_2"), "'1_2' is not a finite number"),
    "infinity": (CLEAN.replace("1200", "inf"), "'inf' is not a finite number"),
    "overflow": (CLEAN.replace("1200", "1e200"), "row 'd' has 1e+200 in column 'y'"),
    "thousands": (CLEAN.replace("1200", '"1,200"'), "no marks between thousands"),
    "thousands or decimals": ("n;x\na;1,200\nb;3,400\n", "no marks between thousands"),
    "thousands points": (SAME["decimal commas"].replace("1200", "1.200"), "'1.200'"),
    "thousands points alone": ("n;x\na;817\nb;3.313\n", "line 3: '3.313' could be a decimal"),
    "units": (f"{HEADER}\n,cm,cm,kg\n{BODY}", "line 2 holds text above columns of numbers"),
    "per cent": ("n,x\na,5%\nb,7%\n", "'5%' is not a finite number"),
    "repeated label": (CLEAN.replace("\ne", "\nc"), "line 5: the label 'c' repeats that of line 3"),
    "repeat by accents": ("n,x\n\u00e9,1\ne\u0301,2\n", "repeats"),
    "blank label": (CLEAN.replace("\ne", "\n"), "line 5: the label is blank"),
    "long row": (CLEAN.replace("1200", "1,200"), "line 4 has 5 cells where 4"),
    "short row": (SPACED.replace(" 1200", ""), "line 4 has 3 cells where 4"),
    "open quote": (CLEAN.replace("\nc", '\n"c'), "line 3: this row cannot be split"),
    "no header": (BODY, "--header or --no-header"),
    "years": ("n,1990,2000\na,1,2\nb,3,5\nc,1,1\nd,0,0\n", "--header or --no-header"),
    "no labels": ("x,y\n1.5,2\n2.5,4\n3,1\n", "--row-numbers"),
    "Latin-1": (CLEAN.replace("\nc", "\né").encode("latin-1"), "line 3: this is not UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16-le"), "Save it as UTF-8"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "damaged or unfinished"),
    "broken workbook": (b"PK\x03\x04 and nothing else", "xlsx"),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def assert_clean(found):
    assert found.labels == LABELS
    assert found.distances == pytest.approx(pdist(POINTS), rel=1e-15)


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_way_of_saving_changes_nothing(read, text):
    assert_clean(read(text))


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_named_with_its_fault(refusal, text, message):
    said = refusal(text)
    assert message in said
    assert "data.csv" in said


def test_an_unclear_first_row_is_settled_by_an_option(read):
    assert_clean(read(BODY, header=False))
    assert read(BODY, header=True).labels == LABELS[1:]


def test_a_first_row_that_cannot_be_names_is_an_item(read):
    assert read("a,1,1\nb,1,2\nc,4,4\n").labels == ("a", "b", "c")


@pytest.mark.parametrize(
    "text",
    ["a,x,u\nb,x,v\nc,y,u\nd,y,v\n", "a,rare,u\nb,x,v\nc,y,u\n", "a,1,2,x\nb,2,3,y\nc,4,5,y\n"],
)
def test_a_first_row_of_categories_is_not_lost_as_a_header(refusal, text):
    assert "--no-header" in refusal(text, metric="hamming")


def test_one_sure_decimal_settles_the_points(read):
    assert read("n;x\na;1.250\nb;3.2500\n").distances.tolist() == [2]
    assert read("n;x\na;0.250\nb;3.250\n").distances.tolist() == [3]


def test_numbers_taken_as_labels_are_pointed_out(read):
    assert "--row-numbers" in read("x,y\n12,5\n7,3\n40,1\n").notes[0]
    assert not read("x,y\n1,5\n2,3\n3,1\n").notes


def test_categories_that_differ_in_case_are_pointed_out(read):
    found = read("n,x\na,Yes\nb,yes\n", metric="hamming")
    assert found.distances.tolist() == [1]
    assert "'Yes' and 'yes' in column 'x'" in found.notes[0]


def test_plain_and_awkward_rows_give_the_doubles_that_were_written(read):
    values = np.random.default_rng(0).normal(size=(300, 200))
    values[150, 7] = np.nan
    frame = pd.DataFrame(values, [f"{i:03}" + ' "a"' * (i % 3) for i in range(300)])
    found = read(frame.to_csv(), missing="pairwise")
    np.testing.assert_array_equal(found.points, values)


def test_labels_may_hold_other_separators(read):
    assert read("n,x\na;b;c,1\nd|e;f,2\n#3,4\n").labels == ("#3", "a;b;c", "d|e;f")
    assert read('n,x\n"a,\n""b""",1\nc,2\n').labels == ('a,\n"b"', "c")


def test_an_item_named_total_stays(read):
    assert "Total" in read(CLEAN + "Total,1,2,3\n").labels


def test_workbooks(read, refusal):
    rows = [
        [None, *HEADER.split(",")],
        *([None, a, *p] for a, p in zip(LABELS, POINTS, strict=True)),
    ]
    assert_clean(read(workbook(notes=[["Read me"]], data=[["Title"], [], *rows])))
    two = workbook(old=rows[:3], new=rows)
    assert "'old', 'new' with --sheet" in refusal(two)
    assert_clean(read(two, sheet="New"))


def test_standard_input_has_the_checksum_of_its_text(monkeypatch):
    stream = io.BufferedReader(io.BytesIO(gzip.compress(CLEAN.encode())))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    found = read_proximities("-")
    assert_clean(found)
    assert found.stem == "stdin"
    assert found.method["checksum"] == hashlib.sha256(CLEAN.encode()).hexdigest()


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nothing\.csv: No such file"):
        read_proximities(tmp_path / "nothing.csv")


def test_data_frames(read):
    frame = pd.read_csv(io.StringIO(CLEAN))
    for source in (frame, frame.set_index("name"), frame.iloc[[2, 0, 1, 3]], frame.astype(str)):
        assert_clean(read(source))
    assert read(frame).method == read(frame.copy()).method
    assert read(frame).method != read(frame.assign(z=1)).method
    assert read(frame).method != read(frame.assign(name=list("wxyz"))).method


def test_arrays_are_labelled_by_row_number_and_left_as_they_were(read):
    points = np.array(POINTS)
    found = read(points, scale="zscore")
    assert found.labels == ("0", "1", "2", "3")
    assert found.method["row_numbers"]
    assert points.tolist() == POINTS
    assert read(POINTS).distances.tolist() == read(points).distances.tolist()
    assert read(np.array([0, 1, 3])).distances.tolist() == [1, 3, 2]


@pytest.mark.parametrize(
    "source", [None, 3, [], {}, np.zeros((2, 2, 2)), np.zeros((3, 0)), object()]
)
def test_what_is_no_table_is_refused(refusal, source):
    assert refusal(source).endswith(".")
