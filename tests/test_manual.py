"""Follow the manual: run what each page shows, on an empty database, and compare what it prints.

Blocks marked `sh`, `python` and `cypher` are run. A `text` block is the output of the block before
it, or of its last command, with `...` for whatever is left out.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from matplotlib import pyplot

import dendrograph as dg
from dendrograph.commands.main import app

ROOT = Path(__file__).parents[1]
PAGES = {page.stem: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FOLLOWED = [name for name in PAGES if name != "performance"]  # Its commands take many minutes.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
NOT_RUN = {
    r"^(make|pip) ": "CI itself, and tests/test_installation.py",
    r"^(docker|export) ": "needs Docker or another server",
    r"^dask |--scheduler": "needs a cluster; tests/stability/test_jobs.py starts one",
    r" db (stop|dump|restore)": "stops the server that the tests share; see tests/graph",
}


def text_of(page):
    return PAGES[page].read_text("utf-8")


def run_line(line, command):
    """Run a line of shell, in this process if it is one plain command, and return its output."""
    program, *arguments = shlex.split(line, comments=True)
    if any(re.search(pattern, line) for pattern in NOT_RUN):
        if program != "dendrograph":
            return ""
        arguments.append("--help")  # An unknown command or option still fails.
    if program == "dendrograph":
        code, out, err = command(*arguments)
    else:
        done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
        code, out, err = done.returncode, done.stdout, done.stderr
    assert code == 0, f"{line}\n{err}"
    return out


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Work in a folder that has the files which the pages name."""
    for folder in ("examples", "cypher"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.mark.parametrize("page", [name for name in FOLLOWED if BLOCK.search(text_of(name))])
def test_a_page_can_be_followed(page, graph, checkout, command, capsys):
    names, printed = {}, ""
    for language, block in BLOCK.findall(text_of(page)):
        if language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                printed = run_line(line, command)
        elif language == "python":
            exec(block, names)
            printed = capsys.readouterr().out
        elif language == "cypher":
            code, printed, err = command("cypher", block)
            assert code == 0 and "No rows" not in printed, err
        elif language == "text":
            # The rule under a table's header is as long as its widest row, which may be left out.
            shown, actual = (re.sub("─+", "─", text) for text in (block, printed))
            loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, actual, loosely), printed
        else:
            assert language in ("csv", "ini", "json", "mermaid"), f"Name the language of:\n{block}"


def commands():
    """Yield each command's name with its long options."""
    for name, found in typer.main.get_command(app).commands.items():
        for part, leaf in getattr(found, "commands", {"": found}).items():
            options = (option for p in leaf.params for option in p.opts + p.secondary_opts)
            yield f"{name} {part}".strip(), {o for o in options if o.startswith("--")}


def test_the_reference_gives_each_command_exactly_its_options():
    rows = re.findall(r"(?m)^\| ([`*].*?) \|(.*)", text_of("commands"))
    groups = {first: rest for first, rest in rows if first.startswith("*")}
    listed = {}
    for first, rest in rows:
        if named := re.fullmatch(r"`([a-z]+(?: [a-z]+)?)[^`a-z]*`", first):
            rest += "".join(options for group, options in groups.items() if group in rest)
            listed.setdefault(named[1], set(re.findall(r"--[a-z-]+", rest)))
    assert listed == dict(commands())


@pytest.mark.parametrize(
    "page, names",
    [
        ("python", lambda: dg.__all__),
        ("pictures", lambda: dg.plots.__all__),
        ("cookbook", lambda: [file.stem for file in ROOT.glob("cypher/recipes/*.cypher")]),
    ],
)
def test_a_reference_page_names_everything(page, names):
    assert set(names()) - set(re.findall(r"`(\w+)", text_of(page))) == set()


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", path.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", BLOCK.sub("", text_of(page))):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"
    assert page == "README" or f"(docs/{page}.md)" in text_of("README")
