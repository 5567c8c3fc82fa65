"""The commands on stored collections: `list`, `show`, `clusters` and `delete`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from dendrograph.commands.connecting import opened
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Uri
from dendrograph.commands.output import (
    AT_RANDOM,
    SHOWN_ROWS,
    Format,
    brief,
    emit,
    print_json,
    print_table,
    say,
)
from dendrograph.commands.plotting import SupportPicture
from dendrograph.engine.counts import described_count, parse_count
from dendrograph.engine.progress import note

app = typer.Typer()

Collection = Annotated[str, Argument(metavar="NAME", help="A stored collection.")]
_TIED_MEMBERS = 2
_TIED_CLUSTERS = 4


@app.command("list")
def list_(uri: Uri = None, form: FormatOption = Format.table) -> None:
    """List the stored collections."""
    with opened(uri) as graph:
        rows = graph.collection_rows()
    if form is not Format.table:
        emit(rows, form, None if rows else ["name", "study"])
    elif rows:
        shown = [row | {"dendrograms": _count(row), "stored": _stored(row)} for row in rows]
        print_table(shown, ["name", "study", "kind", "items", "dendrograms", "stored"], len(rows))
    else:
        say("Nothing is stored yet.")


@app.command()
@with_groups
def show(
    name: Collection,
    *,
    picture: SupportPicture,
    uri: Uri = None,
    form: FormatOption = Format.table,
) -> None:
    """Show how a collection was made, what it holds, and the ties that make clusters uncertain."""
    with opened(uri) as graph:
        about = graph.show(name, _TIED_MEMBERS if form is Format.table else None)
        if picture.plot:
            picture.draw(graph.load(name))
    if form is Format.json:
        print_json(about)
    elif form is Format.tsv:
        emit([about], form)
    else:
        _describe(about)
        _describe_ties(about["ties"])


@app.command()
@with_groups
def clusters(
    name: Collection,
    *,
    contrasts: Annotated[
        bool, Option("--contrasts", help="Score each distinct subtree with all four contrasts.")
    ] = False,
    most: Annotated[
        int | None, Option("--top", metavar="N", min=1, help="Only the N commonest.")
    ] = None,
    picture: SupportPicture,
    uri: Uri = None,
    form: FormatOption = Format.table,
) -> None:
    """List a collection's clusters by frequency."""
    with opened(uri) as graph:
        if picture.plot:
            picture.draw(graph.load(name))
        if form is not Format.table:
            emit(graph.cluster_rows(name, contrasts, most), form)
            return
        about = graph.show(name, 1)
        uncertain = most is None and about["certain"] < about["clusters"]
        rows = graph.cluster_rows(name, contrasts, most or SHOWN_ROWS, uncertain=uncertain)
    say(f"{about['name']}: {_certainty(about)}")
    if uncertain:
        lack = "lack" if about["exact"] else "may lack"
        say(
            f"The commonest {'subtrees' if contrasts else 'clusters'} that some dendrograms {lack}:"
        )
    hidden = ("members", "exact") if contrasts else ("certain",)
    print_table([{k: v for k, v in row.items() if k not in hidden} for row in rows], most=len(rows))
    say("--format tsv or json gives them all.")


@app.command()
def delete(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Stored collections.")],
    uri: Uri = None,
) -> None:
    """Delete collections. What they share with others stays."""
    with opened(uri) as graph:
        graph.delete(*names)
    note(f"Deleted {', '.join(dict.fromkeys(names))}.")


def _count(about: dict[str, Any]) -> str:
    texts = [about["dendrograms"], *(about.get("dendrograms_interval") or ())]
    count, *bounds = map(parse_count, texts)
    described = described_count(count, (bounds[0], bounds[1]) if bounds else None)
    return f"at least {described}" if about["kind"] == "random_ties" else described


def _stored(about: dict[str, Any]) -> str:
    return "all" if about["complete"] else f"a sample of {about['stored']:,}"


def _certainty(about: dict[str, Any]) -> str:
    text = f"{about['certain']:,} of {about['clusters']:,} clusters are "
    if about["exact"]:
        text += "certain."
    else:
        text += "known to be certain. The other frequencies are estimates."
    if about["kind"] == "random_ties":
        text += f" Here {AT_RANDOM}"
    if about["floor"]:
        text += f" Clusters rarer than {brief(about['floor'])} may be left out."
    return text


def _describe(about: dict[str, Any]) -> None:
    plural = "s" * (about["dendrograms"] != "1")
    say(f"{about['name']}: {_count(about)} dendrogram{plural} of {about['items']:,} items.")
    say(_certainty(about))
    facts = {key: about[key] for key in ("study", "kind")} | about["method"]
    facts["stored"] = f"{_stored(about)}, with {about['subtrees']:,} distinct subtrees"
    if not about["rooted"]:
        facts["rooted"] = f"at {about['root_item']}" if about["outgroup"] else "no"
    facts |= {key: about[key] for key in ("instances", "version") if about[key]}
    facts["created"] = f"{about['created'][:16].replace('T', ' ')} UTC"
    width = max(map(len, facts)) + 2
    for key, value in facts.items():
        say(f"  {key:<{width}}{brief(value)}")
    for message in about["notes"]:
        say(message)


def _describe_ties(ties: list[dict[str, Any]]) -> None:
    if not ties:
        return
    say()
    say(f"Ties, where equal distances leave a choice of merge: {len(ties):,}.")
    rows = []
    for tie in ties:
        groups = [
            brief(members) + (f" +{size - len(members):,}" if size > len(members) else "")
            for members, size in zip(tie["clusters"][:_TIED_CLUSTERS], tie["sizes"], strict=False)
        ]
        between = " | ".join(groups + ["..."] * (tie["size"] > _TIED_CLUSTERS))
        sizes = brief([str(size) for size in tie["sizes"]])
        rows.append(
            {"height": tie["height"], "clusters": tie["size"], "sizes": sizes, "between": between}
        )
    print_table(rows)
