"""Stop words: one list per language, in `stop_words_files`.

All lists apply to every text, so they omit function words that are also English terms (French
`ai`, German `war`).
"""

from collections.abc import Iterable
from pathlib import Path

from collegia.text.lexing import fold_case

DATA_DIRECTORY = Path(__file__).with_name("stop_words_files")


def load_stop_words(extra_words: Iterable[str] = ()) -> frozenset[str]:
    """Return the built-in stop words of all languages, and the case-folded `extra_words`."""
    word_lists = [path.read_text(encoding="utf-8") for path in DATA_DIRECTORY.glob("*.txt")]
    return frozenset(" ".join([*word_lists, fold_case(" ".join(extra_words))]).split())
