"""Token classes of personal names: suffixes, titles, degrees, particles, initials and syllables."""

import re
from functools import lru_cache


def _make_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Maps each spelling, without a trailing full stop, to the canonical suffix.
SUFFIXES = {
    **dict.fromkeys(("Jr", "jr", "JR", "Jnr", "JNR"), "Jr."),
    **dict.fromkeys(("Sr", "sr", "SR", "Snr", "SNR"), "Sr."),
    **dict.fromkeys(("II", "2nd", "2ND"), "II"),
    **dict.fromkeys(("III", "3rd", "3RD", "3d"), "III"),
    **dict.fromkeys(("IV", "4th", "4TH"), "IV"),
}

# Lower case, without a trailing full stop.
TITLES = _make_word_set(
    "dr drs dr.-ing dr.ing prof prof.dr professor professeur doz dozent priv.-doz dipl dipl.-ing "
    "dipl.-chem dipl.-phys mr mrs ms mme mlle assoc asst univ.-prof"
)
AMBIGUOUS_TITLES = _make_word_set("sir rev miss herr frau")
# Words that may follow a title: "Dr. med. habil."
TITLE_QUALIFIERS = _make_word_set(
    "med vet habil rer nat phil sc techn ing h.c univ chem phys min dent"
)

# Lower case, without full stops.
DEGREES = _make_word_set(
    "phd dphil dsc scd msc bsc mph msph mba mbbs mbchb dvm dds dmd pharmd psyd edd lld llb llm "
    "frcp frcs frcpc frcsc frcpath mrcp mrcs mrcvs facs facc facp frics esq diplomate "
    "dr prof professor"
)
# Degrees that are indistinguishable from initials.
AMBIGUOUS_DEGREES = _make_word_set("md ms ma mb ba bs do rn rnc rd msn bsn frs obe cbe")

PARTICLES = _make_word_set(
    "van von vom zu zur zum der den de del della delle dell dei degli di da das dos do du des la "
    "le las los el al ten ter te op het 't af av bin ibn st"
)
# The remaining particles are usually given names when capitalised.
CAPITALISED_PARTICLES = _make_word_set(
    "van von der den de del della di da dos du la le el al ter ten st"
)
# "Ortega y Gasset", "Queiroz Filho"
FAMILY_CONNECTORS = _make_word_set("y e i")
FAMILY_ENDINGS = _make_word_set("junior júnior filho neto sobrinho")
PATRONYMIC_ENDINGS = ("вич", "ьич", "вна", "ична")

_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:iao|ia|ie|iu|io|uai|ua|uo|ui|ue|ai|ao|ei|ou|[aeiou])"
    r"(?:ng|n)?-?){1,2}",
    re.IGNORECASE,
)
_SYLLABLE = re.compile(r"(?:[bcdfghjklmnpqrstvwxyz]{1,2}[aeiouy]{1,3}|[aeiou]{1,2})(?:ng|[nkmlh])?")
_IRREGULAR_EAST_ASIAN_FAMILY_NAMES = _make_word_set("park ng ahn lv hwang ouyang")
_PUNCTUATED_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?|[^\W\d_]-)+[^\W\d_]?")
_PRONOUNCEABLE_TRIGRAM = re.compile(r"[^AEIOU][AEIOU].|(?:[AEIOU][^AEIOU]|[CSZ]H)[AEIOU]")

# One of these words identifies a group author.
GROUP_WORDS = _make_word_set(
    "group groups groupe grupo gruppe team consortium consortia collaboration collaborative "
    "collaborators contributors committee subcommittee commission investigators trialists "
    "university universität université universidad institute institut society association "
    "organization organisation federation foundation laboratory laboratories department ministry "
    "agency academy initiative corporation inc ltd gmbh taskforce workgroup editors editorial"
)
# These also occur in personal names ("Center, David", "The Anh Han"), so two are required.
AMBIGUOUS_GROUP_WORDS = _make_word_set(
    "the of for on and national international european american world research study working task "
    "force network project program programme council board panel staff bureau center centre "
    "centers college hospital office unit lab health science sciences survey alliance members trial"
)

PLACEHOLDER = re.compile(
    r"\W*(?:(?:anonymous|anonym|anonyme|unknown|undefined)\W*){1,2}(?:authors?\W*)?"
    r"|\W*(?:anon|et\.? al(?:ii|ia)?|(?:and )?others|n/a|no authors?(?: \w+){0,2}|not available)\W*"
    r"|(?-i:NA|NaN|nan|NULL|null|None|N\.N\.|Total|TOTAL)|\W*",
    re.IGNORECASE,
)


def is_initials(word: str) -> bool:
    """Return whether the unnormalized `word` is unambiguously one or more initials.

    >>> [is_initials(word) for word in ("J", "J.-P.", "Yu.V.", "AB", "JRR", "LEE", "Li", "李")]
    [True, True, True, True, True, False, False, False]
    """
    if word.isalpha():
        return word.isupper() and (
            len(word) < 3 or (len(word) == 3 and not _PRONOUNCEABLE_TRIGRAM.match(word))
        )
    return word[0].isupper() and _PUNCTUATED_INITIALS.fullmatch(word) is not None


def is_single_letter(word: str) -> bool:
    """Return whether `word` is one ASCII letter, which is how an initial is normalized."""
    return len(word) == 1 and word.isascii() and word.isalpha()


@lru_cache(maxsize=2**16)
def is_syllable(word: str) -> bool:
    """Return whether the normalized `word` may be a romanized Chinese or Korean syllable."""
    return word in _IRREGULAR_EAST_ASIAN_FAMILY_NAMES or _SYLLABLE.fullmatch(word) is not None


@lru_cache(maxsize=2**17)
def is_pinyin(word: str) -> bool:
    """Return whether `word` is one or two pinyin syllables."""
    return _PINYIN.fullmatch(word) is not None
