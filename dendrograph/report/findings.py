"""What was found, in plain words."""

from collections.abc import Sequence

import numpy as np

from dendrograph.api.comparison import Comparison
from dendrograph.api.families_result import Families
from dendrograph.engine.arrays import Bools, Ints
from dendrograph.engine.core.cluster_table import bit_items
from dendrograph.engine.core.run import Run
from dendrograph.engine.counts import described_count
from dendrograph.engine.families.rows import headline
from dendrograph.engine.pictures.support import Support, node_bits
from dendrograph.engine.stability.levels import WELL_SUPPORTED
from dendrograph.engine.trees.intervals import S

Finding = tuple[str, str]
"""A heading of a few words, and its sentences."""
_NAMED = 4
_SCORES = {
    "au": "an approximately unbiased p-value",
    "jaccard": "a mean best Jaccard index, in subsamples,",
}


def collection_findings(run: Run, found: Support) -> list[Finding]:
    """Say how many dendrograms there are, what holds, what does not, and how sure that is."""
    table, items = run.clusters, len(run.labels)
    bits, rooted = node_bits(found.tree), run.collection.rooted
    size = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
    telling = size < items - (not rooted)  # Every tree holds the root, and each lone item's split.
    bits, size, scores = bits[telling], size[telling], found.scores[items:, S][telling]
    rows = table.find_all(bits)
    certain = (rows >= 0) & table.certain[rows]
    word = "cluster" if rooted else "split"
    listed = f"listed {word}" if table.floor else word
    table = table if rooted else table.take(table.size < items - 1)

    def example(chosen: Bools) -> str:
        """Name the one that comes nearest to halving the items, which says the most."""
        balance = np.where(chosen, np.minimum(size, items - size), 0)
        if not balance.any():
            return ""
        fork = int(balance.argmax())
        members = some([run.labels[item] for item in bit_items(bits[fork]).tolist()])
        hidden = rows[fork] < 0 and table.floor
        value = number(np.nan, high=table.floor) if hidden else number(*scores[fork])
        frequency = "" if certain[fork] else f", with f_s {value}"
        return f" An example is the {word} of {members}{frequency}."

    sure, doubtful = int(table.certain.sum()), int((~table.certain).sum())
    least = WELL_SUPPORTED["f_s"]
    strong = certain | (scores[:, 0] >= least)
    of_tree = f"of the {counted(size.size, word)} below the root of the dendrogram shown"
    if run.collection.sample and run.kind not in ("ties", "imported"):
        holds = (
            f"{strong.sum():,} {of_tree} {_are(strong.sum())} at an f_s of {least} or more."
            + example(strong)
        )
        weak = ~strong
        fails = f"{weak.sum():,} fall short of that" if weak.any() else "None falls short of that"
    else:
        holds = f"Of {counted(len(table), listed)}, {sure:,} {_are(sure)} in every dendrogram."
        holds += example(certain) if doubtful else ""
        weak = ~certain
        fails = f"Nothing: no {word} depends on which dendrogram you take"
        if doubtful or table.floor:
            verb = _are(doubtful) if run.exact else "may be"
            fails = f"{counted(doubtful, listed)} {verb} in only some dendrograms. "
            fails += f"They include {weak.sum():,} {of_tree}"
    if rare := int((scores[:, 0] <= 0.5).sum()):
        fails += f"; {rare:,} of these {_are(rare)} in half of the dendrograms or fewer"
    fails += "." + example(weak)
    return [
        ("How many", _count(run)),
        ("What holds", holds),
        ("What does not", fails),
        ("Exact" if run.exact else "Estimated", _certainty(run)),
        *_resampling(run, rows[rows >= 0], of_tree),
    ]


def _resampling(run: Run, rows: Ints, of_tree: str) -> list[Finding]:
    """Say how the clusters in these rows fare under a multiscale bootstrap or subsampling."""
    scores, sentences = run.clusters.scores, []
    for column, name in _SCORES.items():
        if column in scores:
            least = WELL_SUPPORTED[column]
            count = (scores[column][rows] >= least).sum()
            sentences.append(f"{count:,} {of_tree} {_are(count)} at {name} of {least} or more.")
    caveat = "These scores are estimates; the table of clusters has their 95% intervals."
    return [("Under resampling", " ".join([*sentences, caveat]))] if sentences else []


def family_findings(found: Families) -> list[Finding]:
    """Say which items behave alike, and which parameters decide it."""
    overall, run = found.aggregate(), found.run
    items, total = len(found.items), overall.adjacency.total
    count = f"{_count(run)} Cutting them at each τ gives {counted(total, 'reduction')}."
    holds = f"{headline(overall.families, items)}: a family shares a clique in every reduction."
    if overall.families:
        holds += f" The largest has {len(overall.families[0].items):,} items."
    alone = items - sum(len(family.items) for family in overall.families)
    fewest, most = (pick(r.sizes.size for r in overall.reductions) for pick in (min, max))
    fails = f"{counted(alone, 'item')} {_are(alone)} in no family."
    fails = fails if alone else "No item is left out."
    fails += f" The number of cliques runs from {fewest:,} to {most:,}." * (fewest < most)
    findings = [("How many", count), ("What holds", holds), ("What does not", fails)]
    singles = [r for r in overall.relevance if len(r.parameters) == 1 and r.relevance is not None]
    if singles:
        ranking = "; ".join(
            f"{row.parameters[0]} ({row.relevance:.2f}"
            + (")" if row.p_holm is None else f", p = {row.p_holm:.2g})")
            for row in singles[:_NAMED]
        )
        findings.append(("What decides", f"The most relevant parameters are {ranking}."))
    if run.collection.sample:
        sure = "The reductions are of a sample of the dendrograms, so the families are estimates."
        return [*findings, ("Estimated", sure)]
    sure = f"The families{' and the relevance' * bool(singles)} are exact for these thresholds."
    sure += " The p-values are estimated by permutation, and Holm-corrected." * any(
        row.p is not None for row in singles
    )
    return [*findings, ("Exact", sure)]


def comparison_findings(found: Comparison) -> list[Finding]:
    """Say what the collections share and where they differ."""
    table, totals = found.table, found.report(0)["totals"]
    word = "cluster" if found.rooted else "split"
    count = (
        f"{len(found.names):,} collections are compared on {len(found.items):,} common items. "
        f"Together they hold {counted(len(table), word)}."
    )
    agreed = int(table.majority.all(axis=1).sum())
    holds = (
        f"Of these, {totals['shared']:,} {_are(totals['shared'])} in every collection, and "
        f"{agreed:,} in more than half of the dendrograms of each."
    )
    fails = (
        f"{totals['private']:,} {_are(totals['private'])} in one collection alone, and "
        f"{totals['conflicting']:,} in one's majority but excluded by another's."
    )
    if len(table) and table.difference[0] > 0:
        known = np.fmax(table.frequency[0], 0)
        estimates = np.c_[table.frequency[0], table.low[0], table.high[0]]
        extremes = int(known.argmax()), int(known.argmin())
        ends = " and ".join(f"{number(*estimates[i])} in {found.names[i]}" for i in extremes)
        fails += f" The largest difference is for {some(table.members(0))}: {ends}."
    sure = ("Exact", "Every frequency and distance is exact.")
    if not found.exact:
        sure = ("Estimated", "Values marked ~ are estimates, and come with their 95% intervals.")
    return [("How many", count), ("What holds", holds), ("What does not", fails), sure]


def number(value: float, low: float = np.nan, high: float = np.nan) -> str:
    """Write a frequency or a distance, with its interval if it is an estimate."""
    if np.isnan(value):
        return f"below {high:.2g}"
    middle, least, most = (f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in (value, low, high))
    if not np.isnan(low):
        return f"~{middle} (95%: {least} to {most})"
    return ">0.999" if 0.999 < value < 1 else middle


def some(labels: Sequence[str], most: int = _NAMED) -> str:
    if len(labels) > most + 1:
        return f"{', '.join(labels[:most])} and {len(labels) - most:,} more"
    return " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'s' * (count != 1)}"


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _count(run: Run) -> str:
    method, of_items = run.method, f"of the {len(run.labels):,} items"
    count = described_count(run.dendrograms, run.dendrograms_interval)
    count += f" distinct dendrogram{'s' * (run.dendrograms != 1)}"
    if run.kind == "ties" or run.dendrograms_interval:
        alone = f"There is one dendrogram {of_items}: no tie changes it."
        return alone if run.exact and run.dendrograms == 1 else f"Ties allow {count} {of_items}."
    if run.kind == "random_ties":
        return f"Breaking the ties at random met {count} {of_items}."
    if run.kind == "families":
        return f"The conditions and aspect ratios give {count} {of_items}."
    trees = method.get("trees") or method.get("replicates") or len(run.collection.instances)
    noun = f"{method['scheme']} replicate" if "scheme" in method else "tree"
    return f"There {'is' if run.dendrograms == 1 else 'are'} {count} {of_items}" + (
        f", from {counted(float(trees), noun)}." if trees else "."
    )


def _certainty(run: Run) -> str:
    table, collection = run.clusters, run.collection
    if run.exact:
        text = f"The count and every {'listed ' * bool(table.floor)}set frequency f_s are exact."
        if collection.sample:
            text += (
                " The other three frequencies and the heat map are estimated from a sample of "
                f"{counted(collection.total, 'dendrogram')}, and are marked so."
            )
    else:
        widest = np.nan_to_num(table.high - table.low).max()
        text = "Frequencies marked ~ are estimates, and come with their 95% intervals"
        text += f"; the widest is {widest:.2g} wide." if widest else "."
    if run.kind == "random_ties":
        text += (
            " They are chances under random tie-breaking, not the share of distinct dendrograms "
            "that Leal et al. (2016) call frequency."
        )
    return text + f" Clusters rarer than {table.floor:.2g} may be left out." * bool(table.floor)
