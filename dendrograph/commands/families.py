"""The `families` command."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from dendrograph.commands.clustering_options import Sheet
from dendrograph.commands.connecting import opened
from dendrograph.commands.groups import with_groups
from dendrograph.commands.options import FormatOption, Scheduler, Seed
from dendrograph.commands.output import Format, emit, print_json, print_table, say
from dendrograph.commands.plotting import TreePicture
from dendrograph.commands.storing import Storing
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note

if TYPE_CHECKING:
    from dendrograph.api.families import Families

app = typer.Typer()

SHOWN_FAMILIES = 15
SHOWN_COMBINATIONS = 5
SHOWN_THRESHOLDS = 15


def _columns(name: str, text: str) -> Any:
    return Option(name, metavar="A,B", help=text)


@dataclass(frozen=True)
class AnalysisOptions:
    """The options of `dendrograph.families`."""

    parameters: Annotated[
        str | None, _columns("--parameters", "The columns that define a configuration.")
    ] = None
    outcomes: Annotated[
        str | None, _columns("--outcomes", "The measured columns: numbers with a true zero.")
    ] = None
    condition: Annotated[
        str | None, _columns("--condition", "The columns that make up the operating condition.")
    ] = None
    tau: Annotated[
        list[str] | None,
        Option(
            metavar="0.1,0.2",
            help="Thresholds; 0.2 joins what differs by up to 20%. x=5:0.1,0.2 sets those of one "
            "aspect ratio. By default a few are proposed.",
        ),
    ] = None
    aspect_ratio: Annotated[
        list[str] | None,
        Option(metavar="X=1,5", help="At 5, differences in outcome X count a fifth as much."),
    ] = None
    share: Annotated[
        float, Option(help="Also find loose families: together in this share of the reductions.")
    ] = 1.0
    uncertainty: Annotated[
        list[str] | None,
        Option(
            metavar="0.02|X=0.02",
            help="The relative standard uncertainty of the outcomes. Reports how often each "
            "family survives it.",
        ),
    ] = None
    replicate: Annotated[
        str | None, _columns("--replicate", "Columns that number repeated runs, to be averaged.")
    ] = None
    ignore: Annotated[str | None, _columns("--ignore", "Columns that play no part.")] = None
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The column that names the configurations.")
    ] = None
    incomplete: Annotated[
        str | None,
        Option(
            metavar="drop-configurations|drop-conditions",
            help="What to drop if a configuration is absent from a condition.",
        ),
    ] = None
    order: Annotated[
        int | None, Option(help="The most parameters in a combination that is scored.")
    ] = None
    permutations: Annotated[int, Option(help="Permutations for each p-value; 0 for none.")] = 999
    repeats: Annotated[int, Option(help="Perturbed analyses under --uncertainty.")] = 100
    sheet: Sheet = None
    seed: Seed = 0
    scheduler: Scheduler = None


@app.command()
@with_groups
def families(
    file: Annotated[
        str | None,
        Argument(metavar="FILE", help="A table with a row for each configuration and condition."),
    ] = None,
    *,
    analysis: AnalysisOptions,
    stored: Annotated[
        str | None,
        Option(
            "--in",
            metavar="NAME",
            help="Cut this stored collection instead of clustering a FILE. The result is stored "
            "only with --name.",
        ),
    ] = None,
    picture: TreePicture,
    storing: Storing,
    form: FormatOption = Format.table,
) -> None:
    """Find configurations that behave alike, and the parameters that decide it."""
    if (file is None) == (stored is None):
        raise InputError("Give either a FILE to cluster, or --in NAME to cut a stored collection.")
    from dendrograph.api import families as api

    source: Any = file
    if stored is not None:
        with opened(storing.uri) as graph:
            source = graph.load(stored)
        if storing.name is None:
            storing = replace(storing, no_store=True, store_all=False)
    analysed = isinstance(source, api.Families)
    as_stored = analysed and analysis == AnalysisOptions()
    result = source if as_stored else api.families(source, **vars(analysis))
    name = stored if stored and storing.no_store else storing.names(result)[0]
    _print(result, name, form, preliminary=not analysis.tau and not analysed)
    for message in result.notes:
        note(message)
    picture.draw(result)
    storing.store(result)


def _print(result: "Families", name: str, form: Format, preliminary: bool) -> None:
    from dendrograph.engine.families.rows import long_rows

    if form is Format.json:
        print_json(result.report() | {"name": name})
    elif form is Format.tsv:
        emit(long_rows(result.run.collection, result.analysis), form)
    else:
        _print_families(result, name)
        _print_relevance(result)
        _print_thresholds(result)
        if preliminary:
            _print_groups(result)


def _print_families(result: "Families", name: str) -> None:
    from dendrograph.engine.families.rows import headline

    overall, items, share = result.aggregate(), len(result.items), result.analysis.share
    count = f"{overall.adjacency.total:,.10g}"
    every = "the one reduction" if count == "1" else f"all {count} reductions"
    say(f"{name}: {headline(overall.families, items)}, together in {every}.")
    _print_members(result, result.family_rows())
    if share < 1:
        say()
        loose = headline(overall.loose, items, "loose ")
        say(f"{loose}, linked by pairs that are together in {share:.4g} of them or more.")
        _print_members(result, result.family_rows(loose=True))


def _print_members(result: "Families", rows: list[dict[str, Any]]) -> None:
    from dendrograph.engine.families.rows import briefly

    if rows:
        # Labels made of parameters say less than the levels that a family holds.
        made_up = "levels" in rows[0] and "label" not in result.run.method
        columns = [key for key in rows[0] if key != "size" and not (made_up and key == "members")]
        shown = [{key: briefly(value) for key, value in row.items()} for row in rows]
        say()
        print_table(shown, ["size", *columns], SHOWN_FAMILIES)


def _print_relevance(result: "Families") -> None:
    rows = result.relevance_rows()
    singles = len(result.analysis.design.levels)
    gaining = [row for row in rows[singles:] if (row["gain"] or 0) >= 0.01]
    gaining.sort(key=lambda row: -row["gain"])
    if rows:
        shown = rows[:singles] + gaining[:SHOWN_COMBINATIONS]
        columns = ("parameters", "relevance", "within", "between", "p", "p_holm", "gain", "reason")
        say()
        say("Relevance of each parameter, and of the combinations that gain most on their parts:")
        say()
        filled = [key for key in columns if any(row[key] is not None for row in shown)]
        print_table([_for_people(row) for row in shown], filled, len(shown))


def _print_thresholds(result: "Families") -> None:
    rows = []
    for each in result.analysis.aggregates:
        if each.over == "condition":
            counts = sorted(reduction.sizes.size for reduction in each.reductions)
            row: dict[str, Any] = {"tau": each.tau, "aspect ratio": each.aspect_ratio}
            row["groups"] = " to ".join(f"{count:,}" for count in sorted({counts[0], counts[-1]}))
            row["families"] = len(each.families)
            if each.relevance and (best := each.relevance[0]).relevance:
                row |= {"most relevant": best.parameters[0], "relevance": round(best.relevance, 3)}
            rows.append({key: value for key, value in row.items() if value is not None})
    say()
    say("At each threshold:")
    say()
    print_table(rows)


def _print_groups(result: "Families") -> None:
    from dendrograph.engine.families.rows import group_rows

    by_tau: dict[float, dict[str, float]] = {}
    for row in group_rows(result.run.collection, result.analysis):
        column = f"AR {row['aspect_ratio']}" if row["aspect_ratio"] else "groups"
        by_tau.setdefault(row["tau"], {"tau": row["tau"]})[column] = round(row["groups"], 1)
    say()
    mean = f" (the mean of {row['dendrograms']:,} dendrograms)" * (row["dendrograms"] > 1)
    say(f"Groups at other thresholds{mean}:")
    say()
    print_table(list(by_tau.values())[-SHOWN_THRESHOLDS:])


def _for_people(row: dict[str, Any]) -> dict[str, Any]:
    scores = ("relevance", "within", "between", "gain")
    rounded = {key: round(row[key], 3) for key in scores if row[key] is not None}
    return row | rounded | {"parameters": " + ".join(row["parameters"])}
