"""Queries on the affinity results of a run, which return DataFrames."""

import logging
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.progress import Progress
from collegia._utils.storage import PathLike
from collegia.affinity import ranking
from collegia.affinity.evaluation import Validation, compare_rankings
from collegia.affinity.index import Index
from collegia.affinity.link_prediction import LinkPredictor
from collegia.affinity.storage import index_corpus, read_index
from collegia.affinity.user_tables import (
    Submissions,
    UserTable,
    build_author_lookup,
    read_candidates,
    read_rankings,
)
from collegia.config.periods import WHOLE_CORPUS, normalize_period_name
from collegia.errors import UserError
from collegia.names.lookup import AuthorIndex
from collegia.outputs.manifest import get_outdated_path
from collegia.outputs.periods import check_period
from collegia.tables import affinity as tables
from collegia.tables import paths
from collegia.tables.store import ResultStore

logger = logging.getLogger(__name__)

PROFILES = ("T", "T+K", "T+K+A")
SCORES_PER_BATCH = 2**21
MAX_SUGGESTIONS = 5
TABLES = {
    "researchers": tables.RESEARCHERS,
    "edges": tables.AFFINITY_EDGES,
    "groups": tables.GROUPS,
    "group_edges": tables.GROUP_EDGES,
    "missing_collaborations": tables.MISSING_COLLABORATIONS,
    "cross_table": tables.CROSS_TABLE,
}

type Candidates = UserTable | Sequence[str] | None


class Affinity:
    """Expert finding and similarity search on the results of a run.

    The index is read on the first query. Invalid input raises `UserError` in every method.

    Parameters
    ----------
    directory
        The run's directory, or its `results` directory.

    Attributes
    ----------
    results
        The path of the `results` directory.
    """

    def __init__(self, directory: PathLike = ".") -> None:
        self.results = _find_results_directory(Path(directory))
        self._store = ResultStore(self.results)

    def experts(
        self,
        text: str | None = None,
        *,
        queries: UserTable | None = None,
        top: int = 10,
        among: Candidates = None,
        exclude: Sequence[str] = (),
        exclude_authors: bool = False,
        evidence: bool = True,
    ) -> pd.DataFrame:
        """Rank researchers by their expertise on a text, or on each row of a table.

        Parameters
        ----------
        text
            A keyword, a title or an abstract. Give either `text` or `queries`.
        queries
            A DataFrame or the path of a table, with the columns `id`, `title` and `abstract`.
        top
            The maximum number of hits per query. 0 returns every candidate, even with a score of 0.
        among
            The candidates: a list of names or author IDs, a DataFrame, or the path of a table.
            The default is every author.
        exclude
            Names or author IDs. These authors and their co-authors are excluded.
        exclude_authors
            Exclude each query's `authors` or `author_ids`, and their co-authors.
        evidence
            Add the shared `terms`, and the `paper_ids` and `titles` of up to three nearest papers.

        Returns
        -------
        DataFrame
            `query_id`, `author_id`, `name`, `score` (from 0 to 1) and the evidence, by query and
            then by descending score.
        """
        if (text is None) == (queries is None):
            raise UserError("Give either a text or a table of queries.")
        submissions = (
            Submissions.from_text(str(text)) if queries is None else Submissions.from_table(queries)
        )
        hits = self.hits(submissions, top, among, exclude, exclude_authors, evidence)
        return pa.concat_tables(hits).to_pandas()

    def hits(
        self,
        submissions: Submissions,
        top: int,
        among: Candidates,
        exclude: Sequence[str],
        exclude_authors: bool,
        evidence: bool,
    ) -> Iterator[pa.Table]:
        """Stream the rows of `experts`, for results that are too large for memory.

        Parameters
        ----------
        submissions
            The queries, from `Submissions.from_text` or `Submissions.from_table` in
            `collegia.affinity.user_tables`.
        top, among, exclude, exclude_authors, evidence
            As for `experts`.

        Yields
        ------
        pyarrow.Table
            The hits of one query.
        """
        index, catalogue = self._index, self._index.catalogue
        is_candidate = self._mask_candidates(among)
        if exclude:
            names = [exclude] if isinstance(exclude, str) else exclude
            excluded = np.array([self._lookup.resolve_author(name) for name in names])
            is_candidate &= ~catalogue.mask_coauthors(excluded)
        bylines = submissions.find_authors(catalogue, self._lookup) if exclude_authors else None
        vectors = index.encode_queries(submissions.texts)
        if ids := [submissions.ids[row] for row in np.flatnonzero(vectors.compute_norms() == 0)]:
            label = f"queries {', '.join(ids[:10])} ({len(ids)} in all)"
            message = "No word of the %s occurs in the corpus, except for stop words."
            logger.warning(message, label if submissions.rows else "text")
        batch_size = max(1, SCORES_PER_BATCH // max(*catalogue.incidence.shape, 1))
        progress = Progress("Ranking experts", len(vectors))
        for start in range(0, len(vectors), batch_size):
            scores, cosines = ranking.score_expertise(index, vectors[start : start + batch_size])
            for query, query_scores in enumerate(scores.T.copy(), start):
                is_eligible = is_candidate
                if bylines:
                    is_eligible = is_candidate & ~catalogue.mask_coauthors(bylines[query])
                authors = ranking.select_top(query_scores, is_eligible, top)
                columns = {
                    "query_id": pa.repeat(submissions.ids[query], len(authors)),
                    **self._build_hit_columns(authors, query_scores),
                }
                if evidence:
                    columns |= ranking.explain_experts(
                        index, vectors[query : query + 1], cosines[:, query - start], authors
                    )
                yield pa.table(columns)
                progress.advance()

    def similar(
        self,
        author: str,
        *,
        new: bool = False,
        text_only: bool = False,
        top: int = 10,
        among: Candidates = None,
    ) -> pd.DataFrame:
        """Rank researchers by the similarity of their profile to one researcher's.

        Parameters
        ----------
        author
            A name or an author ID. The error for an unknown or ambiguous name lists suggestions.
        new
            Exclude co-authors, and rank by link prediction from text and co-authorships.
        text_only
            With `new`, rank by the similarity alone.
        top, among
            As for `experts`.

        Returns
        -------
        DataFrame
            By descending `score`: `author_id`, `name`, `score`, `similarity` (the cosine), the
            numbers of `joint_papers` and `shared_coauthors`, the shared `terms`, and the paper with
            most weight on them by the hit (`paper_id`, `title`) and by `author` (`own_paper_id`,
            `own_title`).
        """
        source, is_eligible = self._lookup.resolve_author(author), self._mask_candidates(among)
        is_eligible[source] = False
        scores = similarities = self._index.compute_similarities(source)
        if not similarities.any():
            logger.warning("The papers of %s have no indexed terms.", author)
        features = self._link_predictor.compute_features(source)
        if new:
            is_eligible &= features.joint_papers == 0
        if new and not text_only:
            scores = self._link_predictor.score_links(features, similarities)
        neighbours = ranking.select_top(scores, is_eligible, top)
        evidence = ranking.explain_similar_authors(self._index, source, neighbours)
        columns = {
            **self._build_hit_columns(neighbours, scores),
            "similarity": ranking.round_scores(similarities[neighbours]),
            "joint_papers": features.joint_papers[neighbours],
            "shared_coauthors": features.shared_coauthors[neighbours],
            **{name: evidence[name] for name in evidence.column_names},
        }
        return pa.table(columns).to_pandas()

    def similar_documents(self, paper: str, *, top: int = 10) -> pd.DataFrame:
        """Rank papers by their similarity to one paper.

        Parameters
        ----------
        paper
            A paper ID or a full title.
        top
            The maximum number of hits. 0 returns every other paper.

        Returns
        -------
        DataFrame
            By descending `score` (the cosine): `paper_id`, `year`, `title`, `score` and `terms`.
        """
        source = _find_paper(self._index.catalogue.papers, paper)
        rows = ranking.rank_similar_papers(self._index, source, top)
        return rows.to_pandas().astype({"year": "Int32"})

    def validate(
        self,
        rankings: UserTable,
        *,
        among: Candidates = None,
        among_listed: bool = False,
        skip_unknown: bool = False,
    ) -> Validation:
        """Compare researchers' own top-k lists with those computed from T, T+K and T+K+A profiles.

        Parameters
        ----------
        rankings
            A DataFrame or the path of a table, with the columns `author`, `rank` and `neighbour`,
            or `author` and `1`, `2`, `3`...
        among
            As for `experts`.
        among_listed
            Restrict the candidates to the authors in `rankings`.
        skip_unknown
            Skip names that match no unique author, instead of raising an error.

        Returns
        -------
        Validation
            Overlap, Spearman's footrule and the G-measure, in three DataFrames: `scores` for each
            author and profile, and their `summary` and `distributions` for each profile.
        """
        references = read_rankings(rankings, self._lookup, skip_unknown=skip_unknown)
        is_candidate = self._mask_candidates(among)
        indices = np.arange(len(is_candidate))
        if among_listed:
            is_candidate &= np.isin(indices, np.concatenate([[*references], *references.values()]))
        authors = self._index.catalogue.authors
        ids, names = authors["author_id"].to_pylist(), authors["name"].to_pylist()
        rows = []
        for profile, index in self._iter_indexes():
            for author, reference in sorted(references.items()):
                scores, is_eligible = index.compute_similarities(author), indices != author
                computed = ranking.select_top(scores, is_candidate & is_eligible, len(reference))
                row = {"author_id": ids[author], "name": names[author], "profile": profile}
                row |= compare_rankings([ids[i] for i in reference], [ids[i] for i in computed])
                rows.append(row)
        return Validation(pd.DataFrame(rows))

    def table(self, name: str, period: str = WHOLE_CORPUS) -> pd.DataFrame:
        """Read a stored table of the affinity graph.

        Parameters
        ----------
        name
            `researchers`, `edges`, `groups`, `group_edges`, `missing_collaborations` or
            `cross_table`.
        period
            `all`, or a period of a run with `affinity.per_period`.

        Returns
        -------
        DataFrame
            The table's rows.
        """
        if name not in TABLES:
            raise UserError(f"There is no table {name!r}. The tables are {', '.join(TABLES)}.")
        if period != WHOLE_CORPUS:
            period = normalize_period_name(period)
            check_period(self._store, period)
        return self._store.read_frame(TABLES[name], period=period)

    @cached_property
    def _index(self) -> Index:
        return read_index(self._store)

    @cached_property
    def _lookup(self) -> AuthorIndex:
        return build_author_lookup(self._index.catalogue)

    @cached_property
    def _link_predictor(self) -> LinkPredictor:
        return LinkPredictor(self._index.catalogue)

    def _mask_candidates(self, among: Candidates) -> np.ndarray:
        mask = np.full(len(self._index.catalogue.authors), among is None)
        if among is not None:
            mask[read_candidates(among, self._lookup)] = True
        return mask

    def _build_hit_columns(self, authors: np.ndarray, scores: np.ndarray) -> dict[str, object]:
        table = self._index.catalogue.authors
        columns = {name: table[name].take(authors) for name in ("author_id", "name")}
        return {**columns, "score": ranking.round_scores(scores[authors])}

    def _iter_indexes(self) -> Iterator[tuple[str, Index]]:
        """Yield an index for each of `PROFILES`, and then the stored index if it differs."""
        settings = self._store.read_json(paths.INDEX_SETTINGS)
        stored_profile = settings["profile"] + " with embeddings" * bool(
            settings["embedding_model"]
        )
        for profile in dict.fromkeys([*PROFILES, stored_profile]):
            if profile == stored_profile:
                yield profile, self._index
                continue
            index = index_corpus(self._store, profile, settings["stop_words"])
            if index.catalogue.authors["author_id"] != self._index.catalogue.authors["author_id"]:
                raise UserError(
                    f"{self.results}: the corpus is newer than the affinity results. Rebuild them "
                    "with `collegia run --only affinity`."
                )
            yield profile, index


def _find_results_directory(directory: Path) -> Path:
    stores = ResultStore(directory / paths.RESULTS), ResultStore(directory)
    for store in stores:
        if store.get_path(paths.INDEX_SETTINGS).exists():
            return store.directory
    if any(store.get_path(get_outdated_path(paths.INDEX_SETTINGS)).exists() for store in stores):
        raise UserError(
            f"The affinity results in {directory.resolve()} are out of date: the inputs or "
            "settings have changed. Rebuild them with `collegia run --only affinity`."
        )
    raise UserError(
        f"{directory.resolve()} has no affinity results. Give a run's directory with -d, "
        "or build them with `collegia run INPUT --only affinity`."
    )


def _find_paper(papers: pa.Table, text: str) -> int:
    """Return the row of the paper with the ID or title `text`, or raise with suggestions."""
    ids = papers["paper_id"].to_pylist()
    if text in ids:
        return ids.index(text)
    query = text.casefold().strip(" .")
    titles = [title.casefold().strip(" .") for title in papers["title"].to_pylist()]
    matches = [row for row, title in enumerate(titles) if title == query]
    if len(matches) == 1:
        return matches[0]
    matches = matches or [row for row, title in enumerate(titles) if query in title]
    if not matches:
        rows = {
            name: row
            for names in (ids, titles)
            for row, name in enumerate(names)
            if name[:4].casefold() == query[:4] or name[-4:].casefold() == query[-4:]
        }
        matches = [rows[name] for name in get_close_matches(query, rows, MAX_SUGGESTIONS)]
    lines = [f"  {ids[row]}  {papers['title'][row]}" for row in matches[:MAX_SUGGESTIONS]]
    hint = "\n".join(["Give one of these IDs:", *lines]) if lines else "Give its ID."
    raise UserError(f"No unique paper has the ID or the title {text!r}. {hint}")
