"""The `frequency` command."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer
from typer import Argument, Option

import dendrograph
from dendrograph.commands.choosing import WhereOption, Within, conditions
from dendrograph.commands.connecting import opened
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import Uri
from dendrograph.commands.output import AT_RANDOM, ESTIMATES, Format, brief, emit, print_table, say
from dendrograph.commands.plotting import Picture
from dendrograph.commands.trees import TreeReading
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.query import parse_cluster

app = typer.Typer()

CONTRASTS = ("f_g", "f_rg", "f_s", "f_rs")
_SHOWN_CHARACTERS = 60
_SHOWN_NOTES = 8


@app.command()
@with_groups
def frequency(
    clusters: Annotated[
        list[str] | None,
        Argument(metavar="CLUSTER...", help="A set, a,b,c, or a subtree in Newick, ((a,b),c)."),
    ] = None,
    *,
    file: Annotated[
        str | None, Option("--file", metavar="FILE", help="Read clusters from a file, one a line.")
    ] = None,
    within: Within = None,
    where: WhereOption = None,
    common_items: Annotated[
        bool,
        Option("--common-items", help="First prune the dendrograms to the items that all have."),
    ] = False,
    trees: Annotated[
        list[str] | None,
        Option("--trees", metavar="FILE", help="Score against this tree file, with no database."),
    ] = None,
    reading: TreeReading,
    picture: Picture,
    uri: Uri = None,
    form: Annotated[
        Format | None,
        Option(
            "--format", help="A table for people, tsv or json. With --trees the default is tsv."
        ),
    ] = None,
) -> None:
    """Give a cluster's four frequencies in every stored collection.

    f_g is the share of dendrograms that hold this very subtree, and f_s the share that hold its
    set of items. f_rg and f_rs are the mean Jaccard index of the nearest subtree and set.
    """
    from dendrograph.loaders.cluster_lists import read_clusters

    queries = [*map(parse_cluster, clusters or ()), *(read_clusters(file) if file else ())]
    if not queries:
        raise InputError("Name a cluster, as in a,b,c or ((a,b),c), or give --file.")
    if trees:
        if within or where or uri:
            raise InputError("--trees uses no database, so leave out --in, --where and --uri.")
        result = dendrograph.import_trees(
            trees, common_items=common_items, instances=False, **vars(reading)
        )
        for message in result.notes:
            note(message)
        rows = [result.frequency_row(query) for query in queries]
    else:
        if reading != TreeReading():
            raise InputError(
                "--burn-in, --rooted and --outgroup go with --trees, or with `import`."
            )
        with opened(uri) as graph:
            rows = graph.frequency_rows(
                *queries, within=within or None, where=conditions(where), common_items=common_items
            )
    _print(rows, form or (Format.tsv if trees else Format.table))
    picture.draw(rows)


def _print(rows: list[dict[str, Any]], form: Format) -> None:
    if form is not Format.table:
        emit(rows, form)
        return
    shown = []
    for row in sorted(rows, key=lambda row: bool(row["missing"]) and "whole_class" not in row):
        shown.append(_for_people(row["collection"], row))
        if "whole_class" in row:
            shown.append(_for_people(row["collection"], row["whole_class"]) | {"": "whole class"})
    print_table(shown)
    for remark in list(dict.fromkeys(row["note"] for row in rows if "note" in row))[:_SHOWN_NOTES]:
        say(remark)
    if any(row["f_s"] is not None and row["f_rs"] is None for row in rows):
        say("Unrooted trees give f_s alone, unless they have an outgroup that the cluster omits.")
    if drawn := dict.fromkeys(r["collection"] for r in rows if r.get("kind") == "random_ties"):
        say(f"In {', '.join(drawn)}, {AT_RANDOM}")
    if not all(row["exact"] for row in rows):
        say(ESTIMATES)


def _for_people(collection: str, row: Mapping[str, Any]) -> dict[str, Any]:
    cluster = row["cluster"]
    if len(cluster) > _SHOWN_CHARACTERS:
        cluster = f"{cluster[: _SHOWN_CHARACTERS - 3]}..."
    cells = {"collection": collection, "cluster": cluster}
    for name in CONTRASTS:
        interval = row.get(f"{name}_interval")
        cells[name] = f"~{brief(row[name])} {brief(interval)}" if interval else row[name]
    if "floor" in row and "f_s_interval" in row:
        cells["f_s"] = f"below {brief(row['floor'])}"
    return cells | ({"lacks": row["missing"]} if row.get("missing") else {})
