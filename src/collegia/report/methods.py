"""A paragraph that describes a run's methods, for use in a paper."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from collegia import __version__
from collegia._utils.storage import PathLike
from collegia.communities.status import (
    count_stopped_replicates,
    read_replicate_numbers,
    read_uncomputed_methods,
)
from collegia.config.periods import WHOLE_CORPUS

Settings = Mapping[str, Any]

COUNTING_TEXTS = {
    "full": "by the number of joint papers",
    "fractional": "by fractional counting, in which a paper with n authors adds 1/(n-1) per pair",
    "binary": "equally",
}
SALIENCE_TEXTS = {
    "flow": "the mean over its members",
    "published": "both their own mean over adjacent communities and the mean over all authors",
}
MATCHING_TEXTS = {
    "flow": "by the flow of the authors who published in both",
    "published": "by the reciprocal probabilities of their salient authors",
}
LINEAGE_TEXTS = {
    "flow": (
        "A lineage followed a match only if it carried the community's core and was the strongest "
        "such match of both communities: its shared authors had to include the most prolific "
        "member or a quarter of the returning members (weighted by papers), and to overlap or "
        "publish with the members who came from the lineage's previous period."
    ),
    "published": "A lineage followed a match if it was the strongest of both communities.",
}
INSIGNIFICANT_EVENT_TEXTS = {
    "flow": "a split or merge that did not pass is reported as a regroup",
    "published": "those that did not pass keep their types",
}
MODEL_TEXTS = {
    "author-topic": "An author-topic model",
    "lda": "A latent Dirichlet allocation model (tomotopy)",
}
SAMPLER_TEXTS = {
    "author-topic": "collapsed Gibbs sampling (batched and approximate, except on small corpora)",
    "lda": "collapsed Gibbs sampling, with each paper's topics shared equally among its authors",
}
GROUPING_TEXTS = {"walktrap": "Walktrap", "leiden": "the Leiden algorithm (modularity)"}
PROFILE_TEXTS = {
    "T": "titles",
    "T+K": "titles and keywords",
    "T+K+A": "titles, keywords and abstracts",
    "full": "titles, keywords, abstracts and whole texts",
}


class PeriodStatus(NamedTuple):
    """The methods and replicates that were computed in one period."""

    uncomputed_methods: Collection[str]
    replicate_count: int
    stopped_replicate_count: int


class TemporalStatus(NamedTuple):
    """The run's tests of change over time. `permutation_counts` has one per pair of periods."""

    permutation_counts: Sequence[int] = ()
    has_trend_tests: bool = False
    incomplete_year: int | None = None


def read_period_status(communities_json: PathLike, replicates_json: PathLike) -> PeriodStatus:
    uncomputed_methods = read_uncomputed_methods(communities_json)
    numbers = read_replicate_numbers(replicates_json)
    stopped_count = count_stopped_replicates(numbers, uncomputed_methods)
    return PeriodStatus(uncomputed_methods, len(numbers["infomap"]), stopped_count)


def build_methods_paragraph(
    config: Settings,
    statuses: Mapping[str, PeriodStatus],
    totals: Settings,
    fit: Settings,
    affinity: Settings,
    temporal: TemporalStatus,
) -> str:
    """Describe the settings, the approximations used and the results that were not computed.

    Parameters
    ----------
    config
        The resolved configuration.
    statuses
        The status of each named period in order, followed by that of the whole corpus.
    totals
        The `totals` of the ingestion report.
    fit, affinity
        The contents of `TOPIC_FIT` and `AFFINITY_SUMMARY`, with the values chosen for `auto`.
    temporal
        The tests of events and trends that were made.
    """
    periods = [period for period in statuses if period != WHOLE_CORPUS]
    sentences = [
        f"The analysis was made with collegia {__version__} (random seed {config['seed']}).",
        *_describe_corpus(config["authors"], totals),
        *_describe_periods(config["periods"], periods, temporal.incomplete_year),
        *_describe_communities(config, statuses),
        *_describe_replicates(statuses),
        *_describe_matching(config, periods),
        *_describe_event_test(config["diachronic"], temporal.permutation_counts),
        *_describe_topics(config, fit),
        *([_describe_trend_test(config["diachronic"])] if temporal.has_trend_tests else []),
        *_describe_affinity(config["affinity"], affinity),
        *(_describe_period_models(config, fit, affinity) if periods else ()),
    ]
    return " ".join(sentences) + "\n"


def _describe_corpus(authors: Settings, totals: Settings) -> Iterator[str]:
    yield (
        f"Of {totals['read']:,} records, {totals['merged']:,} were merged as duplicates and "
        f"{totals['left_out']:,} left out, which gave {totals['papers']:,} papers."
    )
    identity = (
        "Authors were identified by persistent identifiers where present, and otherwise by their "
        "names, co-authors, affiliations, venues, titles, keywords and years"
        if authors["resolve"]
        else "Authors were identified by their names as written, or by IDs supplied with the data"
    )
    yield identity + (", with corrections from a thesaurus." if authors["thesaurus"] else ".")
    if authors["roster"]:
        yield "The analysis was limited to the people on a roster."


def _describe_periods(
    setting: object, periods: Sequence[str], incomplete_year: int | None
) -> Iterator[str]:
    if setting == "auto" and len(periods) > 1:
        yield (
            "Periods were chosen automatically, with one length counted back from the last "
            "complete year; the first takes the remaining years, and the last any sparse final "
            "years."
        )
    if incomplete_year:
        yield f"The year {incomplete_year} appears to be incomplete, and its papers were kept."


def _describe_communities(config: Settings, statuses: Mapping[str, PeriodStatus]) -> Iterator[str]:
    graphs, communities, cliques = config["graphs"], config["communities"], config["cliques"]
    yield (
        f"Co-authorship graphs were built for {_format_periods(statuses)}. Links "
        f"were weighted {COUNTING_TEXTS[graphs['counting']]}, and papers with more than "
        f"{graphs['max_authors']:,} authors made no links."
    )
    trials = f"best of {communities['trials']} trials" if communities["trials"] > 1 else "one trial"
    detectors = [f"two-level Infomap ({trials})"]
    uncomputed_periods = [period for period in statuses if statuses[period].uncomputed_methods]
    if cliques["k"] and len(uncomputed_periods) < len(statuses):
        limits = "; largest component only, two or more maximal cliques per community"
        limits = limits if cliques["rule"] == "published" else ""
        sizes = _format_list(sorted(cliques["k"]))
        detectors.append(f"unweighted k-clique percolation (k = {sizes}{limits})")
    detectors += _describe_cdlib_detectors(communities["cdlib"])
    yield f"Communities were found with {_format_list(detectors)}."
    if uncomputed_periods:
        yield (
            f"Clique communities were not computed for {_format_periods(uncomputed_periods)}, "
            "where the search for maximal cliques reached its step limit."
        )
    yield (
        "A community's salient authors are the members whose feature F-measure (F-max) is at "
        f"least {SALIENCE_TEXTS[config['diachronic']['rule']]}."
    )


def _describe_cdlib_detectors(detectors: Sequence[str] | Settings) -> Iterator[str]:
    for name in sorted(detectors):
        arguments = (detectors[name] if isinstance(detectors, Mapping) else None) or {}
        assignments = ", ".join(f"{key} = {value}" for key, value in sorted(arguments.items()))
        yield f"cdlib's {name}" + (f" ({assignments})" if assignments else "")


def _describe_replicates(statuses: Mapping[str, PeriodStatus]) -> Iterator[str]:
    counts = {period: status.replicate_count for period, status in statuses.items()}
    whole_count = counts.pop(WHOLE_CORPUS)
    if not whole_count:
        return
    scopes = [f"{count} times for each period" for count in set(counts.values())]
    yield (
        "To measure stability, detection was repeated "
        f"{_format_list([*scopes, f'{whole_count} times for the whole corpus'])}, each time "
        "without a fifth of the papers and with one Infomap trial."
    )
    stopped = [
        f"{status.stopped_replicate_count} for {_format_periods([period])}"
        for period, status in statuses.items()
        if status.stopped_replicate_count
    ]
    if stopped:
        yield (
            "Replicates in which the search for cliques reached its step limit "
            f"({_format_list(stopped)}) were not counted for clique communities."
        )


def _describe_topics(config: Settings, fit: Settings) -> Iterator[str]:
    if not fit["tokens"]:
        return
    topics, text = config["topics"], config["text"]
    yield (
        f"{MODEL_TEXTS[fit['model']]} with {fit['count']} topics (alpha {fit['alpha']:g}, beta "
        f"{fit['beta']:g}) was fitted to {fit['tokens']:,} tokens by {fit['sweeps']:,} sweeps of "
        f"{SAMPLER_TEXTS[fit['model']]}."
    )
    if text["vocabulary"]:
        yield "The vocabulary was a given list of words."
    elif text["min_papers"] not in ("auto", 1):
        yield f"Words in fewer than {text['min_papers']} papers were left out of the model."
    if fit.get("heldout_tokens"):
        yield f"A further {fit['heldout_tokens']:,} tokens were held out to measure perplexity."
    if isinstance(topics["count"], list) and len(topics["count"]) > 1:
        yield (
            "The number of topics had the lowest held-out perplexity of "
            f"{_format_list(topics['count'])}."
        )
    evidence = "" if topics["interests"] == "published" else " with evidence above the prior"
    yield (
        f"An author's interests are their likeliest topics{evidence}, ten at most, and a "
        "community's topics are the interests that its linked authors share."
    )


def _describe_matching(config: Settings, periods: Sequence[str]) -> Iterator[str]:
    if len(periods) < 2:
        return
    rule = MATCHING_TEXTS[config["diachronic"]["rule"]]
    yield f"Communities of consecutive periods were matched {rule}."
    yield LINEAGE_TEXTS[config["diachronic"]["rule"]]
    if len(periods) > 2:
        yield "A lineage could be dormant for up to two periods, and resume by a match across them."
    if config["communities"]["replicates"]:
        yield (
            "The support of a match or event is the share of replicates in which the same rule "
            "finds it again, discounted for chance."
        )


def _describe_event_test(settings: Settings, permutation_counts: Sequence[int]) -> Iterator[str]:
    if not permutation_counts:
        return
    counts = " to ".join(map(str, sorted({min(permutation_counts), max(permutation_counts)})))
    yield (
        "Each event other than a continuation was scored by the G statistic for the change in its "
        "share of joint papers, in the event's direction; a split or merge by that of its most "
        "distinct part. For each pair of periods, detection, "
        f"matching and scoring were repeated on {counts} random permutations of the papers between "
        "the two periods, and q-values were estimated from the permuted events of the same method "
        "and type (a target-decoy test)."
    )
    yield (
        f"Events were significant at a false discovery rate of {settings['fdr']:g}; "
        f"{INSIGNIFICANT_EVENT_TEXTS[settings['rule']]}."
    )


def _describe_trend_test(settings: Settings) -> str:
    return (
        "A topic's trend is the least-squares slope of its weight in each paper on the paper's "
        "year. It was tested by permuting the years (two-sided), and called rising or falling at a "
        f"false discovery rate of {settings['fdr']:g} (Benjamini-Hochberg)."
    )


def _describe_affinity(settings: Settings, summary: Settings) -> Iterator[str]:
    if not summary["links"]:
        return
    yield f"The similarity of two researchers is {_describe_similarity(settings)}."
    non_coauthors = f" and to the {settings['missing']} nearest with whom they had not published"
    yield (
        f"Each researcher was linked to the {settings['neighbours']} nearest others"
        f"{non_coauthors if settings['missing'] else ''}, where the similarity was at least "
        f"{settings['min_similarity']:g}."
    )
    if (search := summary["search"])["method"] != "exact":
        yield (
            "The search for neighbours was approximate: it compared only profiles that share "
            f"highly weighted terms, and found {search['recall']:.1%} of the true nearest "
            f"neighbours in a sample of {search['checked']} researchers."
        )
    yield f"Affinity groups were found with {GROUPING_TEXTS[summary['grouping']]}."
    if summary["betweenness"]["method"] != "exact":
        yield (
            "Betweenness centrality was estimated from a sample of "
            f"{summary['betweenness']['sources']:,} sources."
        )


def _describe_similarity(settings: Settings) -> str:
    texts, share = PROFILE_TEXTS[settings["profile"]], settings["embedding_share"]
    tfidf_cosine = f"the cosine of tf-idf profiles of their {texts}"
    if not (settings["embedding_model"] and share):
        return tfidf_cosine
    # A local model is named without the user's directories.
    path = PurePath(settings["embedding_model"])
    embeddings = f"{path.name if path.is_absolute() else path}'s embeddings"
    if share == 1:
        return f"the cosine of {embeddings} of their {texts}"
    return f"{tfidf_cosine}, with a share of {share:g} from {embeddings}"


def _describe_period_models(config: Settings, fit: Settings, affinity: Settings) -> Iterator[str]:
    if config["topics"]["per_period"] and fit["tokens"]:
        yield "A separate topic model was also fitted to each period's papers."
    if config["affinity"]["per_period"] and affinity["links"]:
        yield "A separate affinity graph was also built from each period's papers."


def _format_periods(periods: Iterable[str]) -> str:
    return _format_list(["the whole corpus" if name == WHOLE_CORPUS else name for name in periods])


def _format_list(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
