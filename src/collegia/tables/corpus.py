"""Papers and their authors. Absent text is the empty string, never null."""

from collegia.tables import paths
from collegia.tables.table import BOOL, FLOAT, INT, TEXT, TEXTS, Table

PAPERS = Table(
    paths.PAPERS,
    {
        "paper_id": TEXT,
        "year": INT,  # null when unknown: such a paper is only in the period `all`
        "title": TEXT,
        "abstract": TEXT,
        "keywords": TEXTS,
        "text": TEXT,
        "doi": TEXT,
        "venue": TEXT,
        "source": TEXT,
    },
    order=("paper_id",),
)

# The names in the papers' bylines, before anyone has decided who is who.
MENTIONS = Table(
    paths.MENTIONS,
    {
        "paper_id": TEXT,
        "position": INT,
        "family": TEXT,
        "given": TEXT,
        "suffix": TEXT,
        "verbatim": TEXT,
        "undivided": BOOL,
        "own_id": TEXT,  # from the user's table
        "ids": TEXTS,  # from databases, each with its prefix: `orcid:`, `scopus:`, ...
        "affiliations": TEXTS,
    },
    order=("paper_id", "position"),
)

AUTHORS = Table(
    paths.AUTHORS,
    {
        "author_id": TEXT,
        "name": TEXT,
        "family": TEXT,
        "papers": INT,
        "spellings": TEXTS,
        "ids": TEXTS,
    },
    order=("author_id",),
)

# A name repeated in a byline keeps both positions, so (paper_id, author_id) need not be unique.
AUTHORSHIPS = Table(
    paths.AUTHORSHIPS,
    {"paper_id": TEXT, "position": INT, "author_id": TEXT, "affiliations": TEXTS},
    order=("paper_id", "position"),
)

# One row per spelling of each author who has several, a namesake, or a near miss.
REVIEW = Table(
    paths.REVIEW,
    {
        "spelling": TEXT,
        "author_id": TEXT,
        "name": TEXT,
        "decision": TEXT,  # `main spelling` or `joined`; `split` or `left apart`; or one of each
        "reason": TEXT,
        "nearest_id": TEXT,  # the author that this one came closest to joining
        "margin": FLOAT,  # log-odds between the decision and its opposite; null if not weighed
        "papers": INT,
        "first_year": INT,
        "last_year": INT,
        "coauthors": TEXTS,
        "affiliation": TEXT,
        "paper_ids": TEXTS,
    },
    order=("name", "author_id", "spelling"),
)
