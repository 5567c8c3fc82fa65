import shutil
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import dendrograph as dg
from dendrograph.engine.pictures import spans
from tests.pictures.cases import AWKWARD, awkward, experiment, svg_texts

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ROWS = ".clusters tbody tr"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-quic"])


@pytest.fixture
def opened(browser):
    """Open a file, and at the end of the test check that it logged and fetched nothing."""
    page, events = browser.new_page(), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda asked: asked.is_navigation_request() or events.append(asked.url))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    page.close()
    assert events == []


@pytest.fixture(scope="module")
def awkward_report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "awkward.html"
    dg.write_report(awkward(), out)
    return out


@pytest.fixture
def page(opened, awkward_report):
    return opened(awkward_report)


def column(page, name):
    place = page.locator(".clusters th").all_inner_texts().index(name) + 1
    return page.locator(f"{ROWS} td:nth-child({place})").all_inner_texts()


def test_it_opens_with_the_finding_and_ends_with_the_methods(page):
    many, holds, fails, exact = page.locator(".findings dd").all_inner_texts()
    table = awkward().clusters()
    assert many == f"Ties allow {awkward().count} distinct dendrograms of the 8 items."
    assert holds.startswith(f"Of {len(table)} clusters, {table.certain.sum()} are in every")
    assert fails.startswith(f"{(~table.certain).sum()} clusters are in only some")
    assert exact == "The count and every set frequency f_s are exact."
    methods = page.inner_text("body > section:last-of-type")
    facts = ("euclidean", "average linkage", "1e-09", "seed was 0", dg.__version__)
    assert all(fact in methods for fact in (*facts, awkward().run.method["checksum"]))


def test_labels_appear_as_typed(page):
    page.locator(ROWS).last.click()
    assert sorted(page.inner_text(".members").split(", ")) == sorted(AWKWARD)
    assert set(AWKWARD) <= set(svg_texts(tree_svg(page)))
    assert "</script><!--" in page.inner_text(".findings") and page.locator("b").count() == 0


@pytest.mark.parametrize("typed", ["<B>x", "a$b$", '"; DROP', "a,b", "a$b$, <b>x</b>", "nothing"])
def test_search_keeps_the_clusters_that_hold_what_is_typed(page, typed):
    page.fill("[type=search]", typed)
    terms = typed.lower().split(", ")
    expected = [
        row["size"]
        for row in awkward().cluster_rows()
        if all(any(term in label.lower() for label in row["members"]) for term in terms)
    ]
    assert sorted(map(int, column(page, "size"))) == sorted(expected)


def test_a_heading_sorts_the_table_each_way(page):
    sizes = sorted(row["size"] for row in awkward().cluster_rows())
    for expected in (sizes[::-1], sizes):
        page.click(".clusters th button:text-is('size')")
        assert list(map(int, column(page, "size"))) == expected


def test_choosing_a_cluster_marks_it_and_lists_its_rivals(page):
    clusters = [set(row["members"]) for row in awkward().cluster_rows()]
    for row in page.locator(ROWS).all():
        row.click()
        own = set(page.inner_text(".members").split(", "))
        rivals = [c for c in clusters if c & own and not (c <= own or own <= c)]
        assert own in clusters and row.get_attribute("aria-selected") == "true"
        assert page.locator(".rivals li").count() == len(rivals)
        assert marked_labels(page) == own
    page.locator(ROWS).first.click()
    own = set(page.inner_text(".members").split(", "))
    page.click(".rivals button")
    rival = set(page.inner_text(".members").split(", "))
    assert own & rival and own - rival and rival - own


def marked_labels(page):
    """Return the labels of the picture that lie under the marks."""
    svg = ElementTree.fromstring(tree_svg(page))
    bands = page.eval_on_selector_all(
        ".tree rect", "(all) => all.map((r) => [r.y, r.height].map((n) => n.baseVal.value))"
    )
    ticks = (group for group in svg.iterfind(".//{*}g[@id]") if group.get("id").startswith("ytick"))
    texts = (text for tick in ticks for text in tick.iterfind(".//{*}text"))
    return {t.text for t in texts if any(0 < float(t.get("y")) - y < h for y, h in bands)}


def tree_svg(page):
    return b64decode(page.get_attribute(".tree img", "src").split(",")[1])


def test_a_fork_of_the_tree_can_be_chosen(page):
    page.check("[type=checkbox]")
    page.locator(ROWS).first.click()
    members, ring = page.inner_text(".members"), page.locator(".tree circle")
    tree, box = page.locator(".tree svg").bounding_box(), ring.bounding_box()
    point = {axis: box[axis] - tree[axis] + box["width"] / 2 for axis in "xy"}
    page.locator(ROWS).last.click()
    page.click(".tree svg", position=point)
    assert page.inner_text(".members") == members


def test_the_cypher_fetches_the_chosen_cluster(graph, command, opened, tmp_path):
    name = graph.add(awkward(), name='"] \\u0022 $ids \\\\ <i>')
    assert command("report", name, "-o", tmp_path / "r.html").code == 0
    page = opened(tmp_path / "r.html")
    page.locator(ROWS).first.click()
    (row,) = graph.cypher(page.inner_text("pre")).to_dict("records")
    assert row["collection"] == page.inner_text("h1") == name
    assert set(row["members"]) == set(page.inner_text(".members").split(", "))
    assert f"{row['f_s']:.3g}" == column(page, "f_s")[0]


def test_a_study_is_compared_as_splits(graph, command, opened, tmp_path):
    graph.add(dg.import_trees("(((a,b),c),(d,e)); (((a,c),b),(d,e));"), name="x", study="both")
    graph.add(dg.import_trees("((a,b),d,(c,e));"), name="y", study="both")
    assert command("report", "both", "-o", tmp_path / "r.html").code == 0
    page = opened(tmp_path / "r.html")
    assert page.locator("h1").all_inner_texts()[:3] == ["x and y compared", "x", "y"]
    part = page.locator("#part-1")
    assert "Together they hold 4 splits." in part.inner_text()
    part.locator("[type=search]").fill("d, e")
    part.locator(ROWS).click()
    assert part.locator(".scores").inner_text() == "f_s in x = 1; f_s in y = 0"
    assert part.locator(".rivals li span").all_inner_texts() == [": adds c; lacks d"]
    sides = graph.cypher(part.locator("pre").inner_text())
    assert sorted(map("".join, sides.members[sides.collection == "x"])) == ["abc", "de"]


def test_collections_with_nothing_in_common_still_get_their_parts(graph, tmp_path):
    names = [graph.add(dg.import_trees(text)) for text in ("(a,b);", "(c,d,e);")]
    dg.write_report(names, tmp_path / "r.html", graph=graph)
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "are not compared" in html and html.count('<section id="part-') == 2


def test_the_methods_of_a_comparison_are_of_the_whole_collections(graph, tmp_path):
    graph.add(awkward(), name="all")
    graph.add(dg.ties(pd.DataFrame({"x": [0, 1, 5]}, index=AWKWARD[:3])), name="some")
    dg.write_report(graph.compare("all", "some"), tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "pruned to the 3 common items" in html and "The 8 items were clustered" in html


def test_families_and_estimates_in_one_report(opened, tmp_path):
    found, noisy = experiment(3, 3), dg.stability([0, 1, 2, 10], noise=0.1, replicates=50)
    dg.write_report([found, noisy], tmp_path / "r.html")
    page = opened(tmp_path / "r.html")
    assert "The most relevant parameters are a$ (" in page.inner_text("#part-1 .findings")
    assert page.locator("#part-1 table >> nth=0 >> tbody tr").count() == len(found.families())
    assert page.locator("#part-2 dt").last.inner_text() == "Estimated"
    *sampled, root = page.locator(f"#part-2 {ROWS} td:first-child").all_inner_texts()
    assert root == "1" and all(cell[0] == "~" and cell[-1] == "]" for cell in sampled)


def test_a_chosen_cluster_scrolls_into_view(opened, tmp_path):
    dg.write_report(dg.ties(np.arange(120) ** 2), tmp_path / "r.html")
    page = opened(tmp_path / "r.html")
    for row in (0, 118, 1):
        page.locator(ROWS).nth(row).click()
        pane, ring = (page.locator(part).bounding_box() for part in (".tree", ".tree circle"))
        assert 0 < ring["y"] - pane["y"] < pane["height"]


def test_a_cluster_below_the_floor_is_given_no_value(tmp_path):
    dg.write_report(dg.ties(np.eye(20)), tmp_path / "r.html")
    assert "with f_s below " in (tmp_path / "r.html").read_text("utf-8")


def test_the_finding_tells_of_resampling_even_if_no_tie_changes_the_tree(tmp_path):
    found = dg.stability(np.random.default_rng(0).normal(size=(9, 6)), multiscale=30)
    dg.write_report(found, tmp_path / "r.html")
    held = len(found.support().query("size < 9 and au >= 0.95"))
    html = (tmp_path / "r.html").read_text("utf-8")
    assert found.count == 1 and f"Under resampling</dt><dd>{held} of the 7 clusters" in html


def test_a_shortened_table_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(spans, "MOST_ENDS", 16)
    dg.write_report(awkward(), tmp_path / "r.html")
    assert "Search and rivals cover these only." in (tmp_path / "r.html").read_text("utf-8")
