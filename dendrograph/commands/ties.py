"""`ties`: every tied dendrogram of a table or matrix."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from dendrograph.commands import options, plotting, storing
from dendrograph.commands.clustering_options import File, Weighting, with_clustering_options
from dendrograph.commands.output import SHOWN_ROWS, Format, emit, print_json, print_table, say
from dendrograph.engine.counts import described_count
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.result import Result

app = typer.Typer()


@app.command()
@with_clustering_options
def ties(
    file: File,
    weighting: Weighting = "distinct",
    seed: options.Seed = 0,
    newick: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write every dendrogram to this file.")
    ] = None,
    plot: options.Plot = None,
    support: plotting.Support = "f_s",
    rows: plotting.Rows = None,
    form: options.FormatOption = Format.table,
    name: options.Name = None,
    study: options.Study = "default",
    replace: options.Replace = False,
    no_store: options.NoStore = False,
    store_all: Annotated[
        bool, typer.Option("--store-all", help="Store every dendrogram, however many there are.")
    ] = False,
    uri: options.Uri = None,
    scheduler: options.Scheduler = None,
    *,
    clustering: dict[str, Any],
) -> None:
    """Count every tied dendrogram of a table, and how often each cluster occurs."""
    plotting.check(plot)
    from dendrograph.api.ties import ties as find_ties

    if store_all and no_store:
        raise InputError("Give only one of --store-all and --no-store.")
    result = find_ties(
        file,
        weighting=weighting,
        seed=seed,
        scheduler=scheduler,
        **clustering,
    )
    where = name, study, replace, uri, store_all
    stored_as = name or result.name
    if not no_store and (name or uri or store_all or form is Format.json):
        stored_as = storing.stored_name(result, *where)
    elif not no_store:  # Nothing can clash, so the answer need not wait for the server.
        storing.outlast_reader()
    if newick:
        result.export(newick, "newick")
    if newick != "-":
        _print(result, form, stored_as, not no_store, store_all)
    plotting.draw(result, plot, support, rows)
    if not no_store:
        storing.store(result, *where)


def _print(result: "Result", form: Format, name: str, stores: bool, store_all: bool) -> None:
    if form is Format.json:
        stored = stores and (result.count if store_all else result.run.collection.roots.size)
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
    for text in result.notes:
        note(text)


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
