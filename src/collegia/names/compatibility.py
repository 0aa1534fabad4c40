"""Compatibility of names: whether two names may denote one person, and how they differ.

Two forms are variants if every word of the shorter matches a word of the longer, in order. The
relation is not transitive: "Li, X." is a variant of "Li, Xin" and of "Li, Xiang", which are not
variants of each other.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, IntFlag, auto
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from collegia.names.normalization import NameForm, Words
from collegia.names.tokens import is_pinyin, is_single_letter, is_syllable

# Longer names are not aligned word by word, which bounds the number of alignments.
MAX_ALIGNED_WORDS = 7


class Difference(IntFlag):
    """The ways in which two variants of a name differ, from the mildest to the most severe."""

    SPACING = auto()
    INITIALS = auto()
    MIDDLE_NAME = auto()
    SUFFIX = auto()
    TRANSCRIPTION = auto()
    NICKNAME = auto()
    NAME_ORDER = auto()
    SECOND_FAMILY_NAME = auto()
    FIRST_NAME_DROPPED = auto()
    SHORTENED_NAME = auto()
    ONE_LETTER = auto()
    EXCHANGED_NAMES = auto()


NO_DIFFERENCE = Difference(0)
# The differences that only omit information. The others often indicate different people.
OMISSIONS = Difference.SPACING | Difference.INITIALS | Difference.MIDDLE_NAME | Difference.SUFFIX


class GivenNameAgreement(IntEnum):
    """The levels of agreement between two sequences of given names, in increasing order."""

    NONE = 0
    # One first name is a prefix of the other.
    PREFIX = 1
    # The full first names are equal, or they agree by prefix and so do two or more initials.
    FIRST_NAME = 2
    IDENTICAL = 3


def _read_nicknames() -> dict[str, set[str]]:
    text = (Path(__file__).with_name("compatibility_files") / "nicknames.txt").read_text("utf-8")
    formal_names = defaultdict(set)
    for name, *nicknames in (line.split() for line in text.splitlines()[1:]):
        for nickname in nicknames:
            formal_names[nickname].add(name)
    return dict(formal_names)


FORMAL_NAMES = _read_nicknames()


def compare_forms(a: NameForm, b: NameForm) -> Difference | None:
    """Compare two normalized names by aligning their words.

    Parameters
    ----------
    a, b : NameForm
        The names. The comparison is symmetric.

    Returns
    -------
    Difference or None
        The differences under the best alignment, or None if the names are incompatible.

    Examples
    --------
    >>> from collegia.names.normalization import normalize_name
    >>> compare_forms(normalize_name("Byrne", "Bill"), normalize_name("Byrne", "William J.")).name
    'MIDDLE_NAME|NICKNAME'
    >>> compare_forms(normalize_name("Li", "Xin"), normalize_name("Li", "Xiang"))
    """
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return None
    difference = _compare_word_sequences(a, b)
    if difference is None or a.suffix == b.suffix:
        return difference
    return difference | Difference.SUFFIX


def are_forms_incompatible(a: NameForm, b: NameForm) -> bool:
    """Return whether `a` and `b` are incompatible even with the name order of either reversed.

    >>> are_forms_incompatible(NameForm(("xiaoming",), ("wang",)), NameForm(("wang",), ("x",)))
    False
    """
    pairs = [(a, b)] + [
        (NameForm(x.given, x.family, x.suffix), y) for x, y in ((a, b), (b, a)) if x.given
    ]
    return all(compare_forms(*pair) is None for pair in pairs)


def compare_given_names(a: Words, b: Words) -> GivenNameAgreement:
    """Grade the agreement of lower-case given names, in which each initial is one word.

    >>> [compare_given_names(("ann", "m"), b).name for b in [("a", "m"), ("a",), ("bo",)]]
    ['FIRST_NAME', 'PREFIX', 'NONE']
    """
    if not a or not b:
        return GivenNameAgreement.NONE
    if "".join(a) == "".join(b):
        return GivenNameAgreement.IDENTICAL
    if not _is_prefix_pair(a[0], b[0]):
        return GivenNameAgreement.NONE
    has_same_initials = len(a) > 1 and [word[0] for word in a] == [word[0] for word in b]
    if has_same_initials or (a[0] == b[0] and len(a[0]) > 1):
        return GivenNameAgreement.FIRST_NAME
    return GivenNameAgreement.PREFIX


def are_given_names_compatible(a: Words, b: Words) -> bool:
    """Return whether the words at each position are equal, or one is the other's initial."""
    return all(
        _is_prefix_pair(x, y) and (x == y or 1 in (len(x), len(y)))
        for x, y in zip(a, b, strict=False)
    )


def fold_umlauts(word: str) -> str:
    """Replace the transcriptions "ae", "oe" and "ue" by "a", "o" and "u", except word-finally."""
    return re.sub(r"(?<=[aou])e(?=.)", "", word)


@lru_cache(maxsize=2**17)
def compute_skeleton_key(word: str) -> str:
    """Return the first letter and the consonants of `word`, which most misspellings preserve."""
    if len(word) < 4 or is_pinyin(word):
        return word
    return word[0] + re.sub(r"[aeiouyj]|(.)(?=\1)", "", word[1:])


def _is_prefix_pair(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def _compare_word_sequences(a: NameForm, b: NameForm) -> Difference | None:
    if "".join(a.words) == "".join(b.words) and _count_initials(a) == _count_initials(b):
        return Difference.SPACING
    if sorted(a.words) == sorted(b.words) and a.family != b.family:
        return Difference.NAME_ORDER
    if not (a.given and b.given) or max(len(a.words), len(b.words)) > MAX_ALIGNED_WORDS:
        return None
    return min((*_align_forms(a, b), *_align_forms(b, a)), default=None)


def _count_initials(form: NameForm) -> int:
    return sum(map(is_single_letter, form.words))


def _align_forms(short: NameForm, long: NameForm) -> Iterator[Difference]:
    """Yield the differences under each alignment of `short` with a subsequence of `long`."""
    short_words, long_words = short.words, long.words
    if len(short_words) == len(long_words) + 1 and _are_syllable_initials(short.given, long.given):
        yield from _align_forms(short._replace(given=(short.initial,)), long)
    for long_indices in combinations(range(len(long_words)), len(short_words)):
        difference, has_family_match = NO_DIFFERENCE, False
        for short_index, long_index in enumerate(long_indices):
            word = short_words[short_index]
            in_family = short_index >= len(short.given), long_index >= len(long.given)
            word_difference = _compare_words(word, long_words[long_index], all(in_family))
            if word_difference is None:
                break
            difference |= word_difference
            # Half of a double family name is often parsed as a given name: "Márquez, Lucía García".
            may_be_misparsed = (
                long_index > 0 and not word_difference and len(word) > 2 and not is_pinyin(word)
            )
            if in_family[0] and (in_family[1] or may_be_misparsed):
                has_family_match |= not word_difference & Difference.INITIALS
        else:
            if has_family_match and long_indices[0] < len(long.given):
                difference |= _classify_unaligned_words(long_indices, long)
                if _is_plausible(difference, short, long):
                    yield difference


def _is_plausible(difference: Difference, short: NameForm, long: NameForm) -> bool:
    if Difference.ONE_LETTER in difference and Difference.INITIALS in difference:
        return False
    if not is_syllable(long.family[-1]):
        return True
    # Every syllable of a Chinese or Korean name is significant: Min is not Minseon, nor Wei W.J.
    if Difference.SHORTENED_NAME in difference:
        return not any(is_syllable(form.given[0]) for form in (short, long))
    adds_initial = Difference.MIDDLE_NAME in difference and all(map(is_single_letter, long.given))
    return not (adds_initial and len(short.given[0]) > 1 and is_pinyin(short.given[0]))


def _are_syllable_initials(initials: Words, given: Words) -> bool:
    """Return whether `initials` abbreviate one given name, as X.M. and Xiao M. do Xiaoming."""
    if len(initials) != 2 or len(given) != 1 or not is_single_letter(initials[1]):
        return False
    if not is_single_letter(initials[0]):
        return is_syllable(initials[0]) and given[0].startswith("".join(initials))
    return re.match(rf"{initials[0]}[a-z]*[aeiouy][a-z]*{initials[1]}[a-z]", given[0]) is not None


def _classify_unaligned_words(aligned_indices: tuple[int, ...], form: NameForm) -> Difference:
    difference = NO_DIFFERENCE
    for index in set(range(len(form.words))).difference(aligned_indices):
        if index == 0:
            difference |= Difference.FIRST_NAME_DROPPED
        elif index < len(form.given) or (
            is_single_letter(form.words[index]) and aligned_indices[-1] >= len(form.given)
        ):
            difference |= Difference.MIDDLE_NAME
        else:
            difference |= Difference.SECOND_FAMILY_NAME
    return difference


@lru_cache(maxsize=2**16)
def _compare_words(a: str, b: str, is_family: bool) -> Difference | None:
    if a == b:
        return NO_DIFFERENCE
    short, long = sorted((a, b), key=len)
    if is_single_letter(short):
        if _is_prefix_pair(a, b):
            return Difference.INITIALS
        is_formal_initial = any(name[0] == short for name in FORMAL_NAMES.get(long, ()))
        return Difference.INITIALS | Difference.SHORTENED_NAME if is_formal_initial else None
    if not is_family and (b in FORMAL_NAMES.get(a, ()) or a in FORMAL_NAMES.get(b, ())):
        return Difference.NICKNAME
    if not (a + b).isalpha() or not (a + b).isascii() or (is_pinyin(a) and is_pinyin(b)):
        return None
    if len(short) > 3 and fold_umlauts(a) == fold_umlauts(b):
        return Difference.TRANSCRIPTION
    if not is_family and 3 <= len(short) <= len(long) - 3 and _is_prefix_pair(a, b):
        return Difference.SHORTENED_NAME
    if not is_family and FORMAL_NAMES.get(a, set()) & FORMAL_NAMES.get(b, set()):
        return Difference.SHORTENED_NAME
    # The last letter distinguishes Maria from Mario, and Ivanov from Ivanova.
    may_be_typo = (
        len(short) >= 5 and a[-1] == b[-1] and compute_skeleton_key(a) == compute_skeleton_key(b)
    )
    return Difference.ONE_LETTER if may_be_typo and _is_single_edit(short, long) else None


def _is_single_edit(short: str, long: str) -> bool:
    start = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    return short[start + (len(short) == len(long)) :] == long[start + 1 :]
