import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from collegia.communities.labels import PaperPhrases, get_short_names
from collegia.diachronic.comparison import Matching
from collegia.diachronic.lineage_cores import build_author_papers
from collegia.diachronic.lineage_report import Corpus, describe_lineages, write_lineages
from collegia.diachronic.lineages import Links, build_lineage_graph
from collegia.diachronic.pair_report import Labels, Record
from collegia.diachronic.snapshots import read_snapshots
from collegia.outputs.manifest import Manifest
from collegia.tables import paths
from collegia.tables.communities import COMMUNITY_PAPERS, COMMUNITY_SUMMARY, filter_by_method
from collegia.tables.corpus import AUTHORS
from collegia.tables.diachronic import EVENTS, LINEAGE_COMMUNITIES, MATCHES
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES
from collegia.tables.topics import COMPARABLE_MIXTURES, TOPICS
from collegia.topics.weights import read_weight_matrix


def trace_lineages(
    store: ResultStore,
    *,
    periods: Sequence[str],
    methods: Sequence[str],
    matching: Mapping[str, Any],
) -> None:
    """Write the lineages over `periods`, and remove reports on other periods and methods."""
    corpus, snapshots = _read_corpus(store), read_snapshots(store, periods, methods)
    matches = [store.read_arrow(MATCHES, source=s, target=t) for s, t in pairwise(periods)]
    events = [
        store.read_arrow(EVENTS, ["method", "type", "sources", "targets"], source=s, target=t)
        for s, t in pairwise(periods)
    ]
    author_papers = [
        build_author_papers(store.read_arrow(BYLINES, period=period), s[methods[0]].author_ids)
        for period, s in zip(periods, snapshots, strict=True)
    ]
    summaries = [store.read_arrow(COMMUNITY_SUMMARY, period=period) for period in periods]
    papers = [store.read_arrow(COMMUNITY_PAPERS, period=period) for period in periods]
    uncomputed_periods = {
        method: names
        for method in methods
        if (names := [s[method].period for s in snapshots if not s[method].computed])
    }

    def generate_records() -> Iterator[Record]:
        for method in methods if periods else ():
            links = [
                Links.from_tables(*(filter_by_method(table, method) for table in tables))
                for tables in zip(matches, events, strict=True)
            ]
            method_snapshots = [by_method.pop(method) for by_method in snapshots]
            graph = build_lineage_graph(
                method_snapshots, links, Matching(**matching), author_papers
            )
            yield from describe_lineages(graph, summaries, papers, corpus)

    header = {"periods": periods, "not_computed": uncomputed_periods}
    steps = write_lineages(header, generate_records(), store.get_path(paths.LINEAGES))
    store.write_table(LINEAGE_COMMUNITIES, steps)
    _remove_stale_reports(store, periods, methods)


def _read_corpus(store: ResultStore) -> Corpus:
    authors = store.read_arrow(AUTHORS, ["author_id", "name", "family", "papers"])
    mixtures = store.read_arrow(COMPARABLE_MIXTURES)
    paper_ids = pd.Index(mixtures["paper_id"].to_pandas())
    return Corpus(
        PaperPhrases.from_frame(store.read_frame(PHRASES), paper_ids),
        read_weight_matrix(mixtures),
        mixtures["covered"].to_numpy(),
        Labels.from_tables(authors, store.read_arrow(TOPICS)),
        get_short_names(authors.to_pandas()),
    )


def _remove_stale_reports(
    store: ResultStore, periods: Sequence[str], methods: Sequence[str]
) -> None:
    """Remove the recorded outputs on pairs of other `periods`, and on other `methods`."""
    tables = paths.MATCHES, paths.EVENTS, paths.DECOYS, paths.CDLIB_DECOYS
    current = {
        template.format(source=source, target=target, method=method)
        for method in methods
        for template in (*tables, *map(paths.get_pair_report_path, methods))
        for source, target in pairwise(periods)
    }
    templates = "|".join((*tables, paths.MAIN_PAIR_REPORT, paths.PAIR_REPORT)).replace(".", r"\.")
    pattern = re.compile(templates.format(source=r"[\d-]+", target=r"[\d-]+", method=r"\w+"))
    manifest = Manifest(store.directory.parent)
    manifest.remove_files(p for p in manifest.paths if pattern.fullmatch(p) and p not in current)
