"""The entry point of disambiguation: from mentions to authors, authorships and the review table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from collegia._utils.arrays import find_indices
from collegia.disambiguation.assignment import NO_AUTHOR, Assignment
from collegia.disambiguation.clustering import MentionClusterer
from collegia.disambiguation.overrides import apply_roster, apply_thesaurus
from collegia.disambiguation.review import build_review_table
from collegia.io.user_tables import UserRow
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, REVIEW

PAPER_COLUMNS = ["paper_id", "doi", "year", "title", "abstract", "keywords", "venue"]


@dataclass(frozen=True)
class AuthorTables:
    authors: pa.Table
    authorships: pa.Table
    review: pa.Table


def disambiguate_authors(
    mentions: pa.Table,
    papers: pa.Table,
    *,
    resolve: bool = True,
    thesaurus: Sequence[UserRow] = (),
    roster: Sequence[UserRow] = (),
) -> AuthorTables:
    """Cluster the mentions of names on papers into authors, and apply the user's overrides.

    Parameters
    ----------
    mentions : pyarrow.Table
        One row per name on a paper, sorted by `paper_id` and `position`.
    papers : pyarrow.Table
        The `PAPER_COLUMNS` of the papers, sorted by `paper_id`.
    resolve : bool
        If False, each user-supplied ID or verbatim spelling is one author, and nothing is scored.
    thesaurus, roster : sequence of UserRow
        The results of `read_thesaurus` and `read_roster`, applied in this order.

    Returns
    -------
    AuthorTables
        The authors, the retained mentions with their `author_id`, and the review table.
    """
    if not len(mentions):
        return AuthorTables(*(t.schema.empty_table() for t in (AUTHORS, AUTHORSHIPS, REVIEW)))
    paper_rows = find_indices(mentions["paper_id"], papers["paper_id"]).astype(np.int64)
    clustering = MentionClusterer(mentions, papers).cluster_mentions() if resolve else None
    assignment = Assignment.from_labels(
        mentions, paper_rows, clustering.labels if clustering else None
    )
    if thesaurus:
        apply_thesaurus(thesaurus, assignment, papers)
    if roster:
        apply_roster(roster, assignment, mentions)

    mask = assignment.author_rows != NO_AUTHOR
    author_ids = pa.array(assignment.authors["author_id"], pa.string())
    authorships = mentions.filter(mask).append_column(
        "author_id", author_ids.take(assignment.author_rows[mask])
    )
    review = REVIEW.schema.empty_table()
    if clustering and mask.any():
        review = build_review_table(assignment, clustering, mentions, papers)
    return AuthorTables(assignment.build_author_table(mentions), authorships, review)
