"""The `import` and `export` commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

import dendrograph
from dendrograph.commands.clustering_options import Prefix
from dendrograph.commands.connecting import opened
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Seed, Uri
from dendrograph.commands.output import SHOWN_ROWS, Format, emit, print_json, print_table, say
from dendrograph.commands.plotting import SupportPicture
from dendrograph.commands.storing import Storing
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.result import Result

app = typer.Typer()


@dataclass(frozen=True)
class TreeReading:
    """How to read tree files, under the names that `dendrograph.import_trees` takes."""

    burn_in: Annotated[
        float,
        Option(
            metavar="N", help="Leave out the first trees of each file: a count, or a share below 1."
        ),
    ] = 0
    rooted: Annotated[
        bool | None,
        Option(
            "--rooted/--unrooted",
            help="Whether the roots mean something. By default they do, unless a tree is marked "
            "[&U] or every tree splits three ways at the top.",
        ),
    ] = None
    outgroup: Annotated[
        str | None, Option(metavar="LABEL", help="Root every tree at this item.")
    ] = None


@app.command("import")
@with_groups
def import_(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="Newick, NEXUS or SciPy linkage files, gzipped or not; - is standard input.",
        ),
    ],
    *,
    reading: TreeReading,
    common_items: Annotated[
        bool, Option("--common-items", help="Prune every tree to the items that all have.")
    ] = False,
    prefix: Prefix = "",
    labels: Annotated[
        Path | None,
        Option(metavar="FILE", help="For linkage matrices: each observation's label, one a line."),
    ] = None,
    seed: Seed = 0,
    picture: SupportPicture,
    storing: Storing,
    form: FormatOption = Format.table,
) -> None:
    """Read tree files as one collection, and give the frequency of each cluster."""
    result = dendrograph.import_trees(
        files,
        common_items=common_items,
        prefix=prefix,
        labels=labels,
        instances=not storing.no_store or picture.plot is not None,
        seed=seed,
        **vars(reading),
    )
    [shown] = storing.names(result)
    for message in result.notes:
        note(message)
    if form is Format.json:
        counts = {"name": shown, "trees": result.run.method["trees"]}
        rooting = {"rooted": result.run.collection.rooted, "notes": result.notes}
        print_json(result.summary() | counts | rooting | {"clusters": _frequencies(result)})
    elif form is Format.tsv:
        emit(_frequencies(result), form)
    else:
        _describe(result, shown)
    picture.draw(result)
    storing.store(result)


@app.command()
def export(
    name: Annotated[str, Argument(metavar="NAME", help="A stored collection.")],
    out: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="Where to write; .gz compresses.")
    ] = "-",
    form: Annotated[
        Literal["newick", "nexus", "linkage", "tsv", "graphml"] | None,
        Option("--format", help="By default the ending of FILE decides; else it is Newick."),
    ] = None,
    consensus: Annotated[
        Literal["strict", "majority", "greedy"] | None,
        Option(help="Write this consensus tree, with its frequencies."),
    ] = None,
    representative: Annotated[
        bool,
        Option("--representative", help="Write the dendrogram that is nearest to all the others."),
    ] = False,
    annotate: Annotated[
        str | None, Option(metavar="TREE", help="Write your own tree, with its frequencies here.")
    ] = None,
    support: Annotated[
        Literal["f_s", "f_rs", "f_g", "f_rg"], Option(help="The frequency that labels the nodes.")
    ] = "f_s",
    sample: Annotated[
        int | None, Option(metavar="N", min=1, help="Write this many random dendrograms.")
    ] = None,
    seed: Seed = 0,
    uri: Uri = None,
) -> None:
    """Write a stored collection's trees, a consensus, or your own tree with its frequencies."""
    with opened(uri) as graph:
        result = graph.load(name)
    result.export(
        out,
        form,
        consensus=consensus,
        representative=representative,
        annotate=annotate,
        sample=sample,
        support=support,
        seed=seed,
    )


def _frequencies(result: "Result") -> list[dict[str, Any]]:
    """Heights are left out, since --no-store reads none."""
    columns = ("members", "size", "f_s", "certain")
    return [{column: row[column] for column in columns} for row in result.cluster_rows()]


def _describe(result: "Result", name: str) -> None:
    from dendrograph.engine.trees.rows import cluster_rows

    run = result.run
    table, trees = run.clusters, int(run.method["trees"])
    uncertain = table.take(~table.certain)
    say(
        f"{name}: {trees:,} {run.method['rooting']} tree{'s' * (trees > 1)} of "
        f"{len(result.items):,} items, {result.count:,} distinct."
    )
    # Any unrooted tree holds all the items, and all but the one that it is held at.
    trivial, what = (0, "clusters") if run.collection.rooted else (min(2, len(table)), "splits")
    held = len(table) - trivial
    say(f"{held - len(uncertain):,} of {held:,} {what} are in every tree.")
    if len(uncertain):
        say()
        shown = cluster_rows(uncertain, SHOWN_ROWS)
        print_table(shown, ["f_s", "size", "members"], total=len(uncertain))
