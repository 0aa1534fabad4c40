from collections.abc import Sequence

from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES
from collegia.text.phrases import extract_phrases
from collegia.text.sections import TEXT_COLUMNS
from collegia.text.stop_words import load_stop_words


def find_phrases(store: ResultStore, *, stop_words: Sequence[str]) -> None:
    """Write each paper's phrases, without the built-in stop words and `stop_words`."""
    papers = store.read_arrow(PAPERS, ["paper_id", *TEXT_COLUMNS])
    store.write_table(PHRASES, extract_phrases(papers, load_stop_words(stop_words)))
