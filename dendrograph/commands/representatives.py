"""`representatives`: groups that hold under ties, and one item for each."""

from typing import Annotated

import typer

import dendrograph
from dendrograph.commands.clustering_options import Clustering, File
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption
from dendrograph.commands.output import Format, emit, print_table, records, say
from dendrograph.commands.plotting import Picture

app = typer.Typer()


@app.command()
@with_groups
def representatives(
    file: File,
    *,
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
    clustering: Clustering,
    picture: Picture,
    form: FormatOption = Format.table,
) -> None:
    """Find groups that hold under ties, and one item for each."""
    found = dendrograph.representatives(
        file,
        height=height,
        groups=groups,
        min_frequency=min_frequency,
        centre=centre,
        **vars(clustering),
    )
    picture.draw(found)
    if form is not Format.table:
        emit(records(found), form)
        return
    by_group = found.drop_duplicates("group").drop(columns="item")
    by_group["members"] = found.groupby("group")["item"].agg(list).to_numpy()
    alone = int((by_group["size"] == 1).sum())
    say(f"{len(by_group):,} groups of {len(found):,} items; {alone:,} of them are one item alone.")
    say()
    print_table(records(by_group))
