"""The corpus as words and phrases."""

from collegia.tables import paths
from collegia.tables.table import INT, INTS, TEXT, Table

# A word's number is its row, from 0.
VOCABULARY = Table(paths.VOCABULARY, {"word": TEXT, "count": INT}, order=("word",))

# One row per paper: its words' numbers, in reading order. The first `title_words` are the title's.
TOKENS = Table(
    paths.TOKENS,
    {"paper_id": TEXT, "words": INTS, "title_words": INT},
    order=("paper_id",),
)

# Readable candidates for naming things ("machine translation"), each once per paper.
PHRASES = Table(
    paths.PHRASES,
    {"paper_id": TEXT, "phrase": TEXT, "weight": INT},
    order=("paper_id", "phrase"),
)
