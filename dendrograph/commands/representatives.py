"""`representatives`: groups that hold under ties, and one item for each."""

from typing import Annotated, Any

import typer

from dendrograph.commands import options, plotting
from dendrograph.commands.clustering_options import File, with_clustering_options
from dendrograph.commands.output import Format, emit, print_table, records, say

app = typer.Typer()


@app.command()
@with_clustering_options
def representatives(
    file: File,
    min_frequency: Annotated[
        float, typer.Option(metavar="F", help="The least f_s of a group; above 0.5.")
    ] = 1.0,
    height: Annotated[
        float | None, typer.Option(metavar="H", help="The greatest height of a group.")
    ] = None,
    groups: Annotated[int | None, typer.Option(metavar="K", help="The number of groups.")] = None,
    centre: Annotated[
        str,
        typer.Option(
            metavar="medoid|centroid", help="Take the medoid, or the item nearest the mean."
        ),
    ] = "medoid",
    seed: options.Seed = 0,
    plot: options.Plot = None,
    form: options.FormatOption = Format.table,
    *,
    clustering: dict[str, Any],
) -> None:
    """Find groups that hold under ties, and one item for each."""
    plotting.check(plot)
    from dendrograph.api.representatives import representatives as choose

    found = choose(
        file,
        height=height,
        groups=groups,
        min_frequency=min_frequency,
        centre=centre,
        seed=seed,
        **clustering,
    )
    plotting.draw(found, plot)
    if form is not Format.table:
        emit(records(found), form)
        return
    by_group = found.drop_duplicates("group").drop(columns="item")
    by_group["members"] = found.groupby("group")["item"].agg(list).to_numpy()
    alone = int((by_group["size"] == 1).sum())
    say(f"{len(by_group):,} groups of {len(found):,} items; {alone:,} of them are one item alone.")
    say()
    print_table(records(by_group))
