"""The paragraph on methods, to paste into a paper."""

import json
from contextlib import suppress

from dendrograph.api.comparison import Comparison
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.pictures.support import has_root
from dendrograph.engine.version import VERSION
from dendrograph.report.findings import some

_CONTRASTS = (
    "The frequencies f_g, f_rg and f_rs are the means of the graph, relaxed graph and relaxed set "
    "contrasts of Leal et al. (2016)."
)
_FAMILIES = (
    "Following Fustinoni et al. (2022), each dendrogram was cut into cliques at τ = {tau}, and "
    "families are the items that share a clique in every cut."
)
_RELEVANCE = (
    "The relevance of a parameter is an adjusted PERMANOVA R² on those cuts; this formula and that "
    "of d∞* are the software's reconstructions of that paper's."
)
_SCHEMES = {
    "bootstrap": "bootstrap replicates of the columns",
    "jackknife": "jackknife replicates of the columns",
    "noise": "replicates with added normal noise",
    "grid": "runs over several metrics and linkages",
}


def collection_methods(run: Run, version: str = VERSION) -> str:
    """Describe a run. Every setting appears: in a sentence, or else in the list at the end."""
    rest = dict(run.method)
    source, checksum = rest.pop("source", None), rest.pop("checksum", None)
    sentences = [
        f"The input ({source or 'data in memory'}; SHA-256 {checksum}) was analysed with "
        f"dendrograph {version}.",
        _clustering(run, rest),
        _counting(run, rest),
    ]
    if "tau" in rest:
        sentences.append(_FAMILIES.format(tau=rest.pop("tau")))
        sentences += [_RELEVANCE] * ("permutations" in rest)
    if not run.exact:
        sentences.append("Estimates are given with 95% intervals.")
    if "seed" in rest:
        sentences.append(f"The random seed was {rest.pop('seed')}.")
    if rest:
        listed = "; ".join(f"{key.replace('_', ' ')} {_word(rest[key])}" for key in sorted(rest))
        sentences.append(f"Other settings: {listed}.")
    return " ".join(filter(None, sentences))


def comparison_methods(found: Comparison) -> str:
    what = "clusters" if found.rooted else "splits, as unrooted trees"
    return (
        f"{some(found.names, len(found.names))} were compared with dendrograph "
        f"{VERSION} by their {what}, each dendrogram pruned to the {len(found.items):,} common "
        "items. Their distance is the mean Robinson-Foulds distance between a dendrogram of each."
    )


def _clustering(run: Run, rest: dict[str, Setting]) -> str:
    if "linkage" not in rest:
        return ""
    metric, linkage = rest.pop("metric"), rest.pop("linkage")
    measure = {
        "distances": "the given distances",
        "similarities": "the given similarities",
        "dinf": "the d∞* proximity",
    }.get(str(metric), f"the {metric} metric")
    text = f"The {len(run.labels):,} items were clustered by {linkage} linkage on {measure}"
    if run.kind == "swept":
        text += " as a reference"
    if "digits" in rest:
        text += f", with distances taken as tied if equal to {rest.pop('digits')} decimals"
    elif "tolerance" in rest:
        text += f", with ties within a relative tolerance of {rest.pop('tolerance')}"
    return f"{text}."


def _counting(run: Run, rest: dict[str, Setting]) -> str:
    rest.pop("weighting", None)
    if run.kind == "ties":
        text, among = "All dendrograms that the ties allow were counted.", "distinct dendrograms"
        if run.dendrograms_interval:
            text = "The dendrograms that the ties allow were too many to count, and were sampled."
    elif run.kind == "random_ties":
        text = f"Each tie was broken fairly at random, in {run.collection.total:,.0f} runs."
        among = "runs"
    elif "scheme" in rest:
        scheme = _SCHEMES[str(rest.pop("scheme"))]
        text = f"There were {rest.pop('replicates'):,} {scheme}, each with ties broken at random."
        among = "replicates"
    elif "trees" in rest:
        text = f"The trees, {rest.pop('trees'):,} in all, were read as {rest.pop('rooting')}."
        among = "trees, by weight,"
    else:
        text, among = "There is a dendrogram for each condition and aspect ratio.", "dendrograms"
    text += f" The set frequency f_s of a cluster is the share of the {among} that hold it."
    return f"{text} {_CONTRASTS if has_root(run) else 'A set matches either side of a split.'}"


def _word(value: Setting) -> str:
    if isinstance(value, str) and value.startswith('["'):  # Names of columns, as JSON.
        with suppress(ValueError):
            return ", ".join(map(str, json.loads(value)))
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
