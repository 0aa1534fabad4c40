"""The path of every result, relative to the run directory. The rules import this, so it is light.

`{scope}` is empty for the whole corpus, and `periods/P/` for the topic model or affinity graph of
period P alone. `{own}` is `own_` for tables from a period's own topic model, and otherwise empty.
"""

from collegia.config.periods import WHOLE_CORPUS

RESULTS = "results"
_CORPUS = f"{RESULTS}/corpus"
_PERIOD = f"{RESULTS}/periods/{{period}}"
_TOPICS = f"{RESULTS}/{{scope}}topics"
_DIACHRONIC = f"{RESULTS}/diachronic"
_AFFINITY = f"{RESULTS}/{{scope}}affinity"
_INDEX = f"{RESULTS}/affinity/index"
_DOCUMENTS = f"{RESULTS}/affinity/documents"

DEMO_CORPUS = f"{RESULTS}/demo/corpus.zip"
DEMO_TRUTH = f"{RESULTS}/demo/truth.json"

INPUT_HASHES = f"{_CORPUS}/inputs.json"
RECORDS = f"{_CORPUS}/records.parquet"
FILES = f"{_CORPUS}/files.parquet"
PAPERS = f"{_CORPUS}/papers.parquet"
MENTIONS = f"{_CORPUS}/mentions.parquet"
INGESTION_REPORT = f"{_CORPUS}/report.json"
AUTHORS = f"{_CORPUS}/authors.parquet"
AUTHORSHIPS = f"{_CORPUS}/authorships.parquet"
REVIEW = f"{_CORPUS}/author_review.parquet"
REVIEW_CSV = f"{_CORPUS}/author_review.csv"
VOCABULARY = f"{_CORPUS}/vocabulary.parquet"
TOKENS = f"{_CORPUS}/tokens.parquet"
PHRASES = f"{_CORPUS}/phrases.parquet"

PERIODS = f"{RESULTS}/periods.json"
GRAPH_COMPARISON = f"{RESULTS}/graphs.json"
PERIOD_MARKER = f"{_PERIOD}/{{stage}}.done"
BYLINES = f"{_PERIOD}/bylines.parquet"
NODES = f"{_PERIOD}/nodes.parquet"
EDGES = f"{_PERIOD}/edges.parquet"
GRAPH_STATISTICS = f"{_PERIOD}/graph.json"

CDLIB_COMMUNITIES = f"{_PERIOD}/cdlib/{{method}}.parquet"
COMMUNITIES = f"{_PERIOD}/communities.parquet"
COMMUNITY_SUMMARY = f"{_PERIOD}/community_summary.parquet"
COMMUNITY_PAPERS = f"{_PERIOD}/community_papers.parquet"
COMMUNITY_NAMES = f"{_PERIOD}/community_names.parquet"
COMMUNITY_STATISTICS = f"{_PERIOD}/communities.json"
REPLICATES = f"{_PERIOD}/replicates.parquet"
REPLICATE_STATUS = f"{_PERIOD}/replicates.json"
STABILITY = f"{_PERIOD}/stability.parquet"

TOPIC_COUNT_TRIAL = f"{_TOPICS}/candidates/{{topic_count}}.json"
TOPIC_FIT = f"{_TOPICS}/fit.json"
WORD_EVIDENCE = f"{_TOPICS}/word_evidence.parquet"
AUTHOR_EVIDENCE = f"{_TOPICS}/author_evidence.parquet"
TOPICS = f"{_TOPICS}/topics.parquet"
TOPIC_WORDS = f"{_TOPICS}/topic_words.parquet"
AUTHOR_TOPICS = f"{_TOPICS}/author_topics.parquet"
PAPER_TOPICS = f"{_TOPICS}/paper_topics.parquet"
COMPARABLE_MIXTURES = f"{_TOPICS}/comparable_mixtures.parquet"
TOPIC_TRENDS = f"{RESULTS}/topics/trends.parquet"
YEARLY_TRENDS = f"{RESULTS}/topics/yearly_trends.parquet"
TREND_TESTS = f"{RESULTS}/topics/trend_tests.parquet"
PERIOD_AUTHOR_TOPICS = f"{_PERIOD}/{{own}}author_topics.parquet"
EDGE_TOPICS = f"{_PERIOD}/{{own}}edge_topics.parquet"
COMMUNITY_TOPICS = f"{_PERIOD}/{{own}}community_topics.parquet"

MAIN_PAIR_REPORT = f"{_DIACHRONIC}/{{source}}__{{target}}.json"
PAIR_REPORT = f"{_DIACHRONIC}/{{method}}/{{source}}__{{target}}.json"
MATCHES = f"{_DIACHRONIC}/pairs/{{source}}__{{target}}/matches.parquet"
EVENTS = f"{_DIACHRONIC}/pairs/{{source}}__{{target}}/events.parquet"
DECOYS = f"{_DIACHRONIC}/pairs/{{source}}__{{target}}/decoys.parquet"
CDLIB_DECOYS = f"{_DIACHRONIC}/pairs/{{source}}__{{target}}/cdlib/{{method}}.parquet"
LINEAGES = f"{_DIACHRONIC}/lineages.json"
LINEAGE_COMMUNITIES = f"{_DIACHRONIC}/lineage_communities.parquet"
ROLES = f"{_DIACHRONIC}/roles.parquet"

INDEX_SETTINGS = f"{_INDEX}/settings.json"
INDEX_PAPERS = f"{_INDEX}/papers.parquet"
INDEX_PEOPLE = f"{_INDEX}/people.parquet"
INDEX_TERMS = f"{_INDEX}/terms.parquet"
INDEX_POSTINGS = f"{_INDEX}/postings.parquet"
INDEX_EMBEDDINGS = f"{_INDEX}/embeddings.parquet"
AFFINITY_EDGES = f"{_AFFINITY}/edges.parquet"
MISSING_COLLABORATIONS = f"{_AFFINITY}/missing_collaborations.parquet"
AFFINITY_SEARCH = f"{_AFFINITY}/search.json"
RESEARCHERS = f"{_AFFINITY}/researchers.parquet"
GROUPS = f"{_AFFINITY}/groups.parquet"
GROUP_EDGES = f"{_AFFINITY}/group_edges.parquet"
AFFINITY_SUMMARY = f"{_AFFINITY}/summary.json"
CROSS_TABLE = f"{_AFFINITY}/cross_table.parquet"
DOCUMENTS = f"{_DOCUMENTS}/documents.parquet"

AUTHOR_POSITIONS = f"{RESULTS}/layout/authors.parquet"
GROUP_POSITIONS = f"{RESULTS}/layout/groups.parquet"
EXPLORER = f"{RESULTS}/report.html"
FIGURE = f"{RESULTS}/figures/{{name}}.png"
# Copies of the figures, for `snakemake --report`.
REPORT_FIGURES = f"{RESULTS}/.report"
GEXF_EXPORT = f"{RESULTS}/exports/gexf/{{name}}.gexf"
GRAPHML_EXPORT = f"{RESULTS}/exports/graphml/{{name}}.graphml"
VOSVIEWER_EXPORT = f"{RESULTS}/exports/vosviewer/{{name}}.json"
CSV_EXPORT = f"{RESULTS}/exports/csv/{{name}}.csv"
MAIN_EVENTS = f"{RESULTS}/exports/main_events.json"
METHODS_TEXT = f"{RESULTS}/methods.md"
PROVENANCE = f"{RESULTS}/provenance.json"

MAIN_METHOD = "infomap"


def format_path(template: str, period: str = WHOLE_CORPUS, **wildcards: str | int) -> str:
    """Fill in a path's wildcards. `scope` follows from `period`, and `own` is empty by default.

    >>> format_path(TOPICS), format_path(TOPICS, "2007")
    ('results/topics/topics.parquet', 'results/periods/2007/topics/topics.parquet')
    """
    scope = "" if period == WHOLE_CORPUS else f"periods/{period}/"
    return template.format_map({"period": period, "scope": scope, "own": "", **wildcards})


def get_scope_period(scope: str) -> str:
    """Return the period that a `{scope}` wildcard stands for."""
    return scope.removeprefix("periods/").rstrip("/") or WHOLE_CORPUS


def get_document_path(template: str) -> str:
    """Return the path in the documents' affinity graph that corresponds to the researchers'."""
    return template.replace(_AFFINITY, _DOCUMENTS)


def get_pair_report_path(method: str) -> str:
    return MAIN_PAIR_REPORT if method == MAIN_METHOD else PAIR_REPORT.replace("{method}", method)
