"""Designators: the letter or number that is part of a name, as in `IL-6` or `T cells`.

Alone, a letter or number is an initial, a variable or a page number, and is dropped. Attached by a
hyphen, it is a designator unless the tables here exclude it. Beside a word, it is one only if they
list that word, since nothing else distinguishes `vitamin D` from `matrix D`. No rule depends on
case or on the corpus, so a query is tokenized in the same way as the papers.
"""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia.text.stream import TokenStream

_SEPARATOR = re.compile("([ -])")

_LETTER = "[a-zα-ω]"
_NUMBER = r"[0-9]{1,3}(?:\.[0-9])?[a-rt-zα-ω]?"
_ROMAN = "ii|iii|iv|vi|vii|viii|ix|xi|xii|xiii"
_DESIGNATOR = re.compile(f"{_LETTER}|{_NUMBER}|{_ROMAN}")

# A head is the word before a designator. Each maps to the designators that it takes after a space.
_HEADS = {
    # Diseases and molecules. Beside them, `n` and `p` are statistics.
    r"\w+(?:itis|virus|mycin|toxin|globin|globulin|peptide|protein|statin|kine)"
    r"|\w{3,}(?:[dlnt]|er|[^aeh]r|[aeioy]s|ip|sp|om)ase|kinase|lipase"
    r"|vitamins?|influenza|ha?emophilia|protein|peptide|toxin|receptor|(?:co)?transporter|antigen"
    r"|interleukin|interferon|angiotensin|annexin|apo|cathepsin|chlorophyll|coenzyme|collagen"
    r"|complement|connexin|cyclin|cyclosporine?|cytochrome|endothelin|exendin|galectin|histone"
    r"|kappa|laminin|photosystem|prostaglandin|sirtuin|troponin|serotype|genotype|subtype"
    r"|chromosome|trisomy|omega|cov|covid|hiv|hpv|hsv|igf|glp|dpp|tnf|tgf|ifn": (
        rf"[a-moq-zα-ω]|[0-9]{{1,2}}[a-dα-ω]?|{_ROMAN}"
    ),
    # Classifications. Other letters after these words are variables.
    "types?": f"[a-div]|[1-9][a-c]?|{_ROMAN}",
    "grade|phase|stage": "i|[1-4][a-c]?|ii|iii|iv",
    "class|complex|factor|war": _ROMAN,
    "group|linear|plan": "b",
    "fragile|farnesoid": "x",
    "generation|gen": "[xyz]",
    "substance": "p",
    "il": "[0-9]{1,2}[abαβ]?",
    "industry|web": r"[1-5]\.0",
    "gpt|llama|icd|dsm": rf"[0-9]{{1,2}}(?:\.[0-9]|o)?|{_ROMAN}",
}
# A tail is the word after a designator. Each maps to the designators that it takes before a space.
_TAILS = {
    "cells?|lymphocytes?|lymphomas?": "[btαβ]",
    "helper|regulatory": "t",
    "rays?": "[xγ]",
    "chromosomes?|linked|inactivation": "[xy]",
    "proteins?": "g",
    "reactive|peptide": "c",
    "terminal|terminus": "[cn]",
    "blockers?|amyloid|synuclein|catenin": "[αβ]",
    "programming|language|packages?|compilers?": "[cr]",
    "means|nearest|nn": "k",
    "grams?": "n",
    "learning|commerce|mail|health": "[eq]",
    "tests?": "t",
    "index": "h",
    "ht|fu": "5",
}
# Cross-references, counters, function words, subscripted variables (`xt-1`), and OCR's `le-4`.
_EXCLUDED_HEAD = re.compile(
    r"(?:fig|figure|tab|table|sec|section|chapter|appendix|page|eq|eqn|equation|theorem|lemma|ref"
    r"|vol|volume|step|task|subtask|track|part|experiment|day|week|month|year|age|top|size)s?"
    r"|pp|no|tr|an|as|at|be|by|if|in|is|it|of|on|or|to|vs|and|the|non|anti|pre|post|mid|multi"
    r"|[hr-z][i-nt]|le"
)
# A letter before one of these is a variable.
_EXCLUDED_TAIL = re.compile(
    r"dimension(?:al|s)?|ax[ei]s|ary|bits?|fold|directions?|coordinates?|planes?|tion|ing"
)
# Before one of these, the designator belongs to the head: `apolipoprotein E-deficient`.
_MODIFIER = re.compile(r"\w+(?:ed|ing|ent|ive|ic)|null|like|free|rich|[0-9]+")
# A number before one of these is a quantity.
_UNIT = r"^(?:[kmμnp]?(?:g|l|m|mol)|mcg|i?u|h|min|(?:unit|hour|day|week|month|year|time)s?)$"

_PREFIXED_HEADS = {("sars", "cov"), ("mers", "cov")}


def split_term(term: str) -> list[str]:
    """Split `term` at spaces and hyphens, but keep each designator on its word, with a hyphen.

    >>> split_term("anti-il-6"), split_term("hepatitis b-related"), split_term("figure-3")
    (['anti', 'il-6'], ['hepatitis-b', 'related'], ['figure', '3'])
    """
    parts = term.replace(" ", "-").split("-")
    if all(len(part) > 4 and part[0].isalpha() for part in parts):
        return parts
    # The padding gives every part two neighbours, each with its separator.
    items = ["", "", *_SEPARATOR.split(term), "", ""]
    words: list[str] = []
    is_tail = False
    for index in range(2, len(items) - 2, 2):
        head, before, part, after, tail = items[index - 2 : index + 3]
        is_attached, is_tail = is_tail or (head, part) in _PREFIXED_HEADS, False
        if not is_attached and _DESIGNATOR.fullmatch(part):
            is_attached = _can_attach_to_head(head, before, part, after, tail)
            is_tail = not is_attached and _can_attach_to_tail(part, after, tail)
        if is_attached:
            words[-1] += f"-{part}"
        else:
            words.append(part)
    return words


def join_designators(terms: TokenStream) -> TokenStream:
    """Join each free-standing designator and its word into one term, with a space between them."""
    # Tails come first, so that `receptor T cells` does not give `receptor t`.
    is_prefix = _match_symbols(terms, f"(?:^|-)(?:{_LETTER}|5)$")
    is_tail = _match_symbols(terms, f"^(?:{'|'.join(_TAILS)})(?:-|$)")
    terms = _join_pairs(terms, terms.find_pairs(is_prefix, is_tail))

    is_head = _match_symbols(terms, f"(?:^|[ -])(?:{'|'.join(_HEADS)})$")
    is_suffix = _match_symbols(terms, f"^(?:{_DESIGNATOR.pattern})(?:-|$)")
    positions = terms.find_pairs(is_head, is_suffix)
    is_number, is_unit = _match_symbols(terms, "^[0-9]"), _match_symbols(terms, _UNIT)
    is_quantity = (
        is_number[terms.ids[positions + 1]]
        & is_unit[terms.ids.take(positions + 2, mode="clip")]
        & ~np.isin(positions + 2, terms.offsets)
    )
    return _join_pairs(terms, positions[~is_quantity])


def _match_symbols(terms: TokenStream, pattern: str) -> np.ndarray:
    matches = pc.match_substring_regex(pa.array(terms.symbols, pa.string()), pattern)
    return matches.to_numpy(zero_copy_only=False)


def _join_pairs(terms: TokenStream, positions: np.ndarray) -> TokenStream:
    def join_terms(left: str, right: str) -> str | None:
        term = f"{left} {right}"
        return None if split_term(term) == split_term(left) + split_term(right) else term

    return terms.merge_pairs(positions, join_terms)


def _can_attach_to_head(head: str, before: str, designator: str, after: str, tail: str) -> bool:
    """`before` and `after` are the separators on either side of `designator`."""
    if _is_listed_tail(tail, designator):
        return False
    if before == " ":
        is_standalone = after != "-" or bool(_MODIFIER.fullmatch(tail))
        return is_standalone and _is_listed_head(head, designator)
    if len(head) < 2 or not head.isalpha() or _EXCLUDED_HEAD.fullmatch(head):
        return False
    if designator[0].isdigit():
        # Consecutive numbers are a range, or the number of a grant or report.
        return not (after == "-" and tail.isdigit())
    if _is_listed_head(head, designator) or not designator.isascii():
        return True
    return len(head) > 2 and (after != "-" or designator != "a")


def _can_attach_to_tail(designator: str, after: str, tail: str) -> bool:
    if _is_listed_tail(tail, designator):
        return True
    is_letter = len(designator) == 1 and designator.isalpha() and designator != "a"
    is_word = len(tail) > 2 and tail.isalpha() and not _EXCLUDED_TAIL.fullmatch(tail)
    return after == "-" and is_letter and is_word


def _is_listed_head(word: str, designator: str) -> bool:
    return bool(_compile_patterns(designator)[0].fullmatch(word))


def _is_listed_tail(word: str, designator: str) -> bool:
    return bool(_compile_patterns(designator)[1].fullmatch(word))


@cache
def _compile_patterns(designator: str) -> list[re.Pattern[str]]:
    """Return the pattern of the heads that take `designator`, and that of the tails."""
    selections = (
        [words for words, designators in table.items() if re.fullmatch(designators, designator)]
        for table in (_HEADS, _TAILS)
    )
    return [re.compile("|".join(selection) or "(?!)") for selection in selections]
