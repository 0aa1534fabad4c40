"""The tokenizer: splits text into lower-case terms and punctuation, and terms into words.

A term is a run of letters, combining marks and digits in any script, with the hyphens inside it.
It includes a designator (`hepatitis b`) and the signs that end a name (`c++`, `cd4+`).
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia.text.designators import join_designators, split_term
from collegia.text.plurals import to_singular
from collegia.text.stream import TokenStream

PUNCTUATION = "."

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
# Japanese has no spaces, but a change of script nearly always ends a word.
UNSPACED_RUN = re.compile(f"[{HAN}]+|[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+")
HAN_RUN = re.compile(f"[{HAN}]+")
INVISIBLE_CHARACTER = re.compile("[\u00ad\u200c\u200d\u2060\ufeff]|(?<=i)\u0307")

COMPONENT = re.compile(r"[^-+#]+|[+#]+")
# Isotopes and ribosomal subunits, which have the form of a quantity.
NUMERIC_NAMES = frozenset({"11c", "13c", "14c", "15n", "16s", "18f", "18s", "31p"})
# A hyphen before one of these is suspended, as in "pre- and post-editing".
CONJUNCTIONS = frozenset({"and", "or", "to", "vs", "versus", "und", "oder", "en", "och", "og"})

_START, _END = r"(^|[^\pL\pM\pN])", r"($|[^\pL\pN+/(=]|/[^+-])"
_BOUNDARY = f" {PUNCTUATION} "
# Applied in order to each distinct run of characters between spaces. For speed, each group applies
# only to the runs that match its key. Characters to keep are escaped as their full-width forms,
# which `fold_case` has removed from the text.
REWRITE_RULES = {
    r"[:@\\]|www": [(r"(https?://|www\.)\S*|\S+@\S+\.\S+|\\[a-z]+", _BOUNDARY)],
    # The letters of `e.g.` and French `d'un`, and the number of `5%`, are not designators.
    "['’]": [(r"['’]s\b", ""), (r"^[cdjlmnst]['’]", _BOUNDARY)],
    r"\.\pL|%": [(r"(^|[^\pL\pM\pN-])(\pL(\.\pL)+(\.|$)|[0-9][0-9.,]*%)", _BOUNDARY)],
    r"[–−][0-9]|[0-9]-d|[0-9]\.[0-9]": [
        (r"(\pL)[–−]([0-9])", r"\1-\2"),
        (r"(^|[^\pL\pN-])([1-4])-d\b", r"\1\2d"),
        (_START + r"([0-9]+)\.([0-9])", r"\1\2．\3"),
    ],
    "[+#]": [
        (_START + r"(c|g|\pL[\pL\pN]{2,})\+\+", r"\1\2＋＋ "),
        (_START + r"([cf])#($|[^\pL\pN])", r"\1\2＃\3"),
        (r"\b(cd[0-9]+[a-z]?|[a-z]{2}[23])\+", r"\1＋ "),
        (_START + r"(na|\pL[\pL\pN]{2,})\+" + _END, r"\1\2＋\3"),
        ("＋ -", "＋-"),
    ],
    "": [(r"[^\pL\pM\pN ＋＃．-]+|--+", _BOUNDARY)],
    "-": [(r"(^| )-", _BOUNDARY)],
    "[＋＃．]": [("＋", "+"), ("＃", "#"), ("．", ".")],
}


def fold_case(text: str) -> str:
    """Return `text` in lower case, with ligatures expanded and accents composed.

    >>> fold_case("Efﬁcient İzmir Cafe\\u0301")
    'efficient izmir café'
    """
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2010", "-")
    if text.endswith("\u00ad"):
        text += "-"
    return UNSPACED_RUN.sub(r" \g<0> ", INVISIBLE_CHARACTER.sub("", text))


def split_terms(texts: pa.ChunkedArray, *, repair: bool = True) -> TokenStream:
    """Split texts into terms and `PUNCTUATION`.

    Parameters
    ----------
    texts
        The strings to tokenize.
    repair
        Whether to rejoin words that were hyphenated at a line break.

    Returns
    -------
    TokenStream
        The terms of each text.

    Examples
    --------
    >>> split_terms(pa.chunked_array([["Zipf's low-rank (re-\\ngression)"]])).to_lists()
    [['zipf', 'low-rank', '.', 'regression', '.']]
    """
    stream = TokenStream.from_texts(texts)
    spellings = pa.array([fold_case(symbol) for symbol in stream.symbols], pa.string())
    has_nonletter = pc.invert(pc.ascii_is_alpha(spellings))
    rewritten = spellings.filter(has_nonletter)
    for key, rules in REWRITE_RULES.items():
        is_selected = pc.match_substring_regex(rewritten, key)
        selected = rewritten.filter(is_selected)
        for pattern, replacement in rules:
            selected = pc.replace_substring_regex(selected, pattern, replacement)
        rewritten = pc.replace_with_mask(rewritten, is_selected, selected)
    stream = stream.replace_symbols(pc.replace_with_mask(spellings, has_nonletter, rewritten))
    return join_designators(_repair_hyphenation(stream) if repair else stream)


def split_words(terms: TokenStream, stop_words: Collection[str]) -> TokenStream:
    """Split `terms` into words, and drop punctuation, numbers and `stop_words`."""
    replacements = [" ".join(extract_words(term, stop_words)) for term in terms.symbols]
    return terms.replace_symbols(replacements)


def extract_words(term: str, stop_words: Collection[str]) -> list[str]:
    """Return the content words of `term`. Chinese is split into character bigrams.

    >>> tuple(extract_words(term, {"of"}) for term in ["bag-of-words", "covid-19", "机器翻译"])
    (['bag', 'words'], ['covid-19'], ['机器', '器翻', '翻译'])
    """
    return [word for word in get_term_parts(term) if is_content_word(word, stop_words)]


def get_term_parts(term: str) -> list[str]:
    if not term.isascii() and HAN_RUN.fullmatch(term):
        return [term[i : i + 2] for i in range(max(len(term) - 1, 1))]
    return split_term(term) if "-" in term or " " in term else [term]


def split_compound(word: str) -> list[str]:
    """Return the components of a word that has a designator or signs, or else the word itself.

    >>> split_compound("hepatitis-b"), split_compound("cd4+"), split_compound("p53")
    (['hepatitis', 'b'], ['cd4', '+'], ['p53'])
    """
    return COMPONENT.findall(word)


def get_word_keys(phrase: str) -> frozenset[str]:
    """Return the singular words of `phrase`, stop words included, to compare it with another."""
    return frozenset(
        to_singular(part) for part in get_term_parts(" ".join(fold_case(phrase).split()))
    )


def is_content_word(part: str, stop_words: Collection[str]) -> bool:
    """`p53`, `3d`, `il-6` and `c++` are words; `x`, `1990s` and `10mg` are not."""
    if part in stop_words:
        return False
    if "-" in part:
        # A two-letter stop word with a designator is an abbreviation: `il` is French and Italian.
        components = split_compound(part)
        base = components[-1] if len(components[0]) == 1 else components[0]
        return len(base) <= 2 or base not in stop_words
    if len(part) < 2:
        return bool(HAN_RUN.match(part))
    return part[0].isalpha() or (len(part) == 2 and part[1].isalpha()) or part in NUMERIC_NAMES


def _repair_hyphenation(terms: TokenStream) -> TokenStream:
    """Join each term that ends in a hyphen to the next, using the corpus as the dictionary.

    Exports often replace line breaks by spaces, so every such term is a candidate. The two parts
    become one word if that word occurs elsewhere, or if either never occurs alone (`devel- oped`).
    Otherwise they become a compound (`self- organising`).
    """
    symbols = terms.symbols
    is_hyphenated = np.array([symbol.endswith("-") for symbol in symbols], bool)
    can_follow = np.array([s[0].isalpha() and s not in CONJUNCTIONS for s in symbols], bool)
    positions = terms.find_pairs(is_hyphenated, can_follow & ~is_hyphenated)
    if not len(positions):
        return terms

    # Count the terms outside those pairs, and the parts of compounds.
    tail_counts = np.bincount(terms.ids[positions + 1], minlength=len(symbols))
    intact_counts = (terms.count_occurrences() - tail_counts) * ~is_hyphenated
    counts = Counter(dict(zip(symbols, intact_counts.tolist(), strict=True)))
    for compound in [symbol for symbol in symbols if "-" in symbol]:
        for part in compound.split("-"):
            counts[part] += counts[compound]

    def join_parts(head: str, tail: str) -> str:
        left, right = head[:-1].rpartition("-")[2], tail.partition("-")[0]
        if counts[left + right]:
            is_one_word = counts[left + right] >= counts[f"{left}-{right}"]
        else:
            is_one_word = not (counts[left] and counts[right])
        return head[:-1] + tail if is_one_word else head + tail

    return terms.merge_pairs(positions, join_parts)
