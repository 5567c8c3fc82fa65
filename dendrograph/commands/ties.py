"""`ties`: every tied dendrogram of a table or matrix."""

from typing import TYPE_CHECKING, Annotated

import typer

import dendrograph
from dendrograph.commands.clustering_options import Clustering, File, Weighting
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Scheduler
from dendrograph.commands.output import SHOWN_ROWS, Format, emit, print_json, print_table, say
from dendrograph.commands.plotting import SupportPicture
from dendrograph.commands.storing import Storing
from dendrograph.engine.counts import described_count
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.result import Result

app = typer.Typer()


@app.command()
@with_groups
def ties(
    file: File,
    *,
    weighting: Weighting = "distinct",
    newick: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write every dendrogram to this file.")
    ] = None,
    clustering: Clustering,
    picture: SupportPicture,
    storing: Storing,
    scheduler: Scheduler = None,
    form: FormatOption = Format.table,
) -> None:
    """Count every tied dendrogram of a table, and how often each cluster occurs."""
    result = dendrograph.ties(file, weighting=weighting, scheduler=scheduler, **vars(clustering))
    name = result.name
    # Unless it shows the name, or storing may be refused, the answer need not wait for the server.
    if form is Format.json or storing.name or storing.uri or storing.store_all:
        [name] = storing.names(result)
    if newick:
        result.export(newick, "newick")
    if newick != "-":
        _print(result, form, name, storing)
    for text in result.notes:
        note(text)
    picture.draw(result)
    storing.store(result)


def _print(result: "Result", form: Format, name: str, storing: Storing) -> None:
    if form is Format.json:
        stored = not storing.no_store and (
            result.count if storing.store_all else result.run.collection.roots.size
        )
        print_json(
            result.summary()
            | {"name": name, "kind": result.run.kind, "stored": int(stored)}
            | {"identical": result.run.same_as, "notes": result.notes}
            | {"clusters": result.cluster_rows()}
        )
    elif form is Format.tsv:
        emit(result.cluster_rows(), form)
    else:
        _print_for_people(result)


def _print_for_people(result: "Result") -> None:
    from dendrograph.engine.trees.rows import cluster_rows

    table, count = result.run.clusters, described_count(result.count, result.count_interval)
    of_items = f"dendrogram{'s' * (result.count != 1)} of {len(result.items):,} items"
    at_random = result.run.kind == "random_ties"
    if at_random:
        say(f"Random tie-breaks met {count} {of_items}.")
    elif result.count_interval:
        say(f"An estimate: {count} {of_items}.")
    else:
        say(f"{count} {of_items}.")
    doubtful = table.take(~table.certain)
    certain = len(table) - len(doubtful)
    if not len(doubtful) and not table.floor:
        say(f"No tie changes it: all {certain:,} clusters are certain.")
        return
    are = "cluster is" if certain == 1 else "clusters are"
    others = "are not" if result.exact else "may not be"
    say(f"{certain:,} {are} in all of them, and {len(doubtful):,} {others}.")
    if table.floor:
        say(f"Clusters with a frequency below {table.floor:.2g} may be left out.")
    if len(doubtful):
        say()
        title = "chance" if at_random else "f_s"
        rows = [
            {title: row["f_s"]}
            | ({} if result.exact else {"95% interval": row.get("f_s_interval")})
            | {"size": row["size"], "height": row["max_height"], "members": row["members"]}
            for row in cluster_rows(doubtful, SHOWN_ROWS)
        ]
        print_table(rows, total=len(doubtful))
