"""Normalization of names: removal of accents, case, punctuation and particles."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from collegia.names.tokens import FAMILY_CONNECTORS, PARTICLES, is_initials, is_pinyin, is_syllable

type Words = tuple[str, ...]

# Latin, Greek, Cyrillic and punctuation. Transliterating other scripts would merge 王伟 and 王薇.
_TRANSLITERABLE = re.compile(r"[\x80-\u052f\u1e00-\u2bff]+")
_APOSTROPHES = re.compile(r"['`\"]")
_WORD = re.compile(r"[a-z0-9\u0530-\u2fff\u3005-\u30fa\u30fc-\U0003ffff]+")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{2,3}")
_LINKING_WORDS = PARTICLES | FAMILY_CONNECTORS


class NameForm(NamedTuple):
    """A normalized name, in which each initial is a one-letter word."""

    family: Words
    given: Words
    suffix: str = ""

    @property
    def words(self) -> Words:
        return self.given + self.family

    @property
    def initial(self) -> str:
        return self.given[0][0] if self.given else ""

    @property
    def block_key(self) -> str:
        """The last family name and the first initial, which most variants of a name share."""
        return f"{self.family[-1]} {self.initial}"


@lru_cache(maxsize=2**18)
def normalize_words(text: str) -> Words:
    """Return the words of `text` in lower case, and in ASCII where the script allows.

    >>> normalize_words("O’Néill-Smith"), normalize_words("Иванов"), normalize_words("王 伟")
    (('oneill', 'smith'), ('ivanov',), ('王', '伟'))
    """
    if not text.isascii():
        composed = unicodedata.normalize("NFKC", text.replace("´", ""))
        text = _TRANSLITERABLE.sub(lambda match: anyascii(match[0]), composed)
    return tuple(_WORD.findall(_APOSTROPHES.sub("", text.lower())))


def normalize_name(family: str, given: str, suffix: str = "") -> NameForm:
    """Return the form of a parsed name, with particles removed and East Asian syllables joined.

    >>> normalize_name("van der Vaart", "AW")
    NameForm(family=('vaart',), given=('a', 'w'), suffix='')
    >>> normalize_name("WANG", "Xiao-Ming")
    NameForm(family=('wang',), given=('xiaoming',), suffix='')
    >>> normalize_name("Chen", "Jr-yiau") == normalize_name("Chen", "Jr-Yiau")
    True
    """
    family_words = _normalize_family_name(family)
    is_east_asian = len(family_words) == 1 and is_syllable(family_words[0])
    given_words = _normalize_given_name(given, is_east_asian, is_east_asian and family.isupper())
    return NameForm(family_words, given_words, suffix)


@lru_cache(maxsize=2**17)
def _normalize_family_name(family: str) -> Words:
    *leading_words, last_word = normalize_words(family) or (family,)
    return (*(word for word in leading_words if word not in _LINKING_WORDS), last_word)


@lru_cache(maxsize=2**17)
def _normalize_given_name(given: str, is_east_asian: bool, is_uppercase: bool) -> Words:
    words: list[str] = []
    may_join = is_east_asian
    for token in given.split():
        for word in normalize_words(token):
            if _is_run_of_initials(token, word, is_uppercase):
                words += word
            elif words and word in PARTICLES and not is_east_asian:
                continue
            elif may_join and words and is_syllable(word) and _is_full_syllable(words[-1]):
                # "Xiao Ming" is one given name, not "Xiao" with a middle name.
                words[-1] += word
                may_join = False
            else:
                words.append(word)
    return tuple(words)


def _is_run_of_initials(token: str, word: str, is_uppercase: bool) -> bool:
    """Return whether `word`, a normalized word of `token`, consists of initials."""
    if len(word) > 3 or not word.isalpha() or not word.isascii():
        return False
    is_capitalised = token.istitle() or token == token.capitalize()
    if len(word) == 1 or (_CONSONANTS.fullmatch(word) and not is_capitalised):
        return True
    return token.isupper() and is_initials(word.upper()) and not (is_uppercase and is_pinyin(word))


def _is_full_syllable(word: str) -> bool:
    return len(word) > 1 and is_syllable(word)
