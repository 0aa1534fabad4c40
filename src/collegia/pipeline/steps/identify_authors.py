from collections.abc import Mapping
from typing import Any

from collegia._utils.spreadsheet import write_csv
from collegia.disambiguation.authors import PAPER_COLUMNS, disambiguate_authors
from collegia.disambiguation.overrides import read_roster, read_thesaurus
from collegia.tables import paths
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, MENTIONS, PAPERS, REVIEW
from collegia.tables.store import ResultStore


def identify_authors(store: ResultStore, *, settings: Mapping[str, Any]) -> None:
    """Write the authors, authorships and review table, under the `authors` settings."""
    tables = disambiguate_authors(
        store.read_arrow(MENTIONS),
        store.read_arrow(PAPERS, PAPER_COLUMNS),
        resolve=settings["resolve"],
        thesaurus=read_thesaurus(settings["thesaurus"]) if settings["thesaurus"] else (),
        roster=read_roster(settings["roster"]) if settings["roster"] else (),
    )
    store.write_table(AUTHORS, tables.authors)
    store.write_table(AUTHORSHIPS, tables.authorships)
    store.write_table(REVIEW, tables.review)
    write_csv(store.read_arrow(REVIEW), store.get_path(paths.REVIEW_CSV))
