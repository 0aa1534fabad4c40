from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from collegia.io.source import Source
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import TOKENS, VOCABULARY
from collegia.text.sections import TEXT_COLUMNS, get_separate_titles, get_whole_texts
from collegia.text.stop_words import load_stop_words
from collegia.text.vocabulary import (
    build_token_table,
    encode_frequent_words,
    encode_listed_words,
    parse_word_list,
)


def tokenise(store: ResultStore, *, settings: Mapping[str, Any]) -> None:
    """Write the vocabulary and each paper's tokens, under the `text` settings."""
    papers = store.read_arrow(PAPERS, ["paper_id", *TEXT_COLUMNS])
    paper_ids, titles = papers["paper_id"], get_separate_titles(papers)
    texts = get_whole_texts(papers)
    del papers  # Lowers the peak memory.
    if path := settings["vocabulary"]:
        word_list = parse_word_list(Source.from_path(Path(path)).read_text(), path)
        words = encode_listed_words(texts, word_list)
    else:
        min_papers = None if settings["min_papers"] == "auto" else settings["min_papers"]
        words = encode_frequent_words(texts, load_stop_words(settings["stop_words"]), min_papers)
    vocabulary = {"word": pa.array(words.symbols, pa.string()), "count": words.count_occurrences()}
    store.write_table(VOCABULARY, pa.table(vocabulary))
    store.write_table(TOKENS, build_token_table(paper_ids, words, titles))
