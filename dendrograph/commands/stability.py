"""The `stability` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import dendrograph
from dendrograph.commands.clustering_options import Clustering, File, Weighting
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Scheduler
from dendrograph.commands.output import Format, emit, print_json, print_table, say
from dendrograph.commands.plotting import SupportPicture
from dendrograph.commands.storing import Storing
from dendrograph.engine.counts import reach_text
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.stability.levels import WELL_SUPPORTED
from dendrograph.loaders.stability.options import StabilityOptions
from dendrograph.loaders.tsv import Row, cell_text, write_tsv

if TYPE_CHECKING:
    from dendrograph.api.stability import Stability

app = typer.Typer()

SHOWN_CLUSTERS = 15
_FREQUENCIES = ("ties_f_s", "f_s", "f_rs", "f_g", "f_rg")
_SCORES = ("au", "jaccard", "group_jaccard", "consensus")


def _count(text: str) -> Any:
    return Option(metavar="N", help=text, show_default=False)


@dataclass(frozen=True)
class Schemes:
    """What to repeat, under the names that `dendrograph.stability` takes."""

    bootstrap: Annotated[
        int, _count("Draw the columns with replacement N times; 1000 if no scheme is named.")
    ] = 0
    jackknife: Annotated[int, _count("Keep a random share of the columns N times.")] = 0
    noise: Annotated[
        str | None,
        Option(metavar="SIZE", help="Add normal noise of this standard deviation: 0.05, or 5%."),
    ] = None
    metrics: Annotated[str | None, Option(metavar="A,B", help="Try each of these metrics.")] = None
    linkages: Annotated[str | None, Option(metavar="A,B", help="Try each of these linkages.")] = (
        None
    )
    multiscale: Annotated[
        int, _count("Give approximately unbiased p-values, from N bootstraps at each of 10 scales.")
    ] = 0
    subsample: Annotated[int, _count("Cluster a random share of the items N times.")] = 0
    replicates: Annotated[
        int, Option(metavar="N", help="Replicates of --noise, and of each metric and linkage.")
    ] = StabilityOptions.replicates
    jackknife_share: Annotated[
        float, Option(help="The share of the columns that a jackknife keeps.")
    ] = StabilityOptions.jackknife_share
    subsample_share: Annotated[float, Option(help="The share of the items in a subsample.")] = (
        StabilityOptions.subsample_share
    )
    groups: Annotated[
        int | None, Option(metavar="K", help="Also cut each subsample into K groups.")
    ] = None


@app.command()
@with_groups
def stability(
    file: File,
    *,
    schemes: Schemes,
    consensus_matrix: Annotated[
        Path | None,
        Option(
            metavar="OUT", dir_okay=False, help="Write the consensus matrix of --groups as TSV."
        ),
    ] = None,
    weighting: Weighting = "distinct",
    clustering: Clustering,
    picture: SupportPicture,
    storing: Storing,
    scheduler: Scheduler = None,
    form: FormatOption = Format.table,
) -> None:
    """See which clusters survive resampling, noise and the choice of method."""
    if consensus_matrix and not schemes.groups:
        raise InputError("--consensus-matrix needs --subsample N and --groups K.")
    if consensus_matrix and not consensus_matrix.parent.is_dir():
        raise InputError(f"There is no folder {consensus_matrix.parent}. Make it first.")
    result = dendrograph.stability(
        file, weighting=weighting, scheduler=scheduler, **vars(schemes), **vars(clustering)
    )
    _print(result, dict(zip(result.collections, storing.names(result), strict=True)), form)
    for message in result.notes:
        note(message)
    if consensus_matrix and schemes.groups:
        _write_matrix(result, schemes.groups, consensus_matrix)
    picture.draw(result)
    storing.store(result)


def _print(result: "Stability", names: dict[str, str], form: Format) -> None:
    # The scores of the tied dendrograms are in the rows of every other scheme.
    schemes = [scheme for scheme in names if scheme != "ties"] or ["ties"]
    rows = {scheme: result.support_rows(scheme) for scheme in schemes}
    if form is Format.json:
        first, *others = (
            result.collections[k].summary() | {"name": names[k], "scheme": k, "clusters": rows[k]}
            for k in schemes
        )
        ties = result.ties.summary() | {"name": names.get("ties")}
        print_json(first | {"ties": ties, "others": others})
    elif form is Format.tsv:
        emit([{"collection": names[k], **row} for k in schemes for row in rows[k]], form)
    else:
        for scheme in schemes:
            _print_support(result, scheme, names[scheme], rows[scheme])
        say("ties_f_s is a cluster's frequency under ties alone. ± covers the 95% interval.")


def _print_support(result: "Stability", scheme: str, name: str, rows: list[dict[str, Any]]) -> None:
    rows = [row for row in rows if row["in_reference"] and row["size"] < len(result.items)]
    run = result.collections[scheme].run
    drawn = "" if scheme == "ties" else f"{run.method['replicates']:,} {scheme} replicates. "
    say(f"{name}: {drawn}The reference dendrogram has {len(rows):,} clusters below its root.")
    if not rows:
        return
    say(f"  {sum(row['ties_f_s'] == 1 for row in rows):,} hold under ties alone.")
    for column, least in WELL_SUPPORTED.items():
        if column in rows[0]:
            count = sum((row[column] or 0) >= least for row in rows)
            say(f"  {count:,} have {column} of {least} or more.")
    columns = [column for column in _FREQUENCIES + _SCORES if column in rows[0]]
    ranking = next(column for column in WELL_SUPPORTED if column in columns)
    rows.sort(key=lambda row: (-round(row[ranking] or 0, 2), -row["size"]))
    say()
    shown = [
        {"members": _first_members(row), "size": row["size"]}
        | {k: _estimate(row, k) for k in columns}
        for row in rows
    ]
    print_table(shown, most=SHOWN_CLUSTERS)
    say()


def _first_members(row: Row) -> str:
    return cell_text(row["members"][:2]) + (",..." if row["size"] > 2 else "")


def _estimate(row: Row, column: str) -> str:
    if row[column] is None:
        return ""
    bounds = row.get(f"{column}_interval")
    value = ">0.99" if 0.99 < row[column] < 1 else f"{row[column]:.2f}"
    if not bounds:
        return value
    reach = max(row[column] - bounds[0], bounds[1] - row[column])
    return f"{value} {reach_text(reach)}"


def _write_matrix(result: "Stability", groups: int, path: Path) -> None:
    columns = ["", *result.items]
    lines = result.consensus_matrix(groups).itertuples(name=None)
    rows: Any = (dict(zip(columns, line, strict=True)) for line in lines)
    with path.open("w", encoding="utf-8", newline="") as out:
        write_tsv(rows, out, columns)
