import re
from random import Random

import pytest

from collegia.names import parsing, tokens
from collegia.names.parsing import make_author, parse_name

NAMES = """
Ball, Ann M.                            | Ball | Ann M. |
Ann M. Ball                             | Ball | Ann M. |
A.M.Ball                                | Ball | A.M. |
Ball AM                                 | Ball | AM |
BALL Ann                                | BALL | Ann |
Ball_A                                  | Ball | A |
van_Dam_B_J                             | van Dam | B J |
Smith_JR                                | Smith | JR |
Roach_M III                             | Roach | M | III
Roach, Mack, III                        | Roach | Mack | III
Roach, II, Mack                         | Roach | Mack | II
Roach II, Mack                          | Roach | Mack | II
Mack Roach 3rd                          | Roach | Mack | III
Ball, Jr., Ann                          | Ball | Ann | Jr.
Ball Jr. A.                             | Ball | A. | Jr.
Ivanov, IV                              | Ivanov | IV |
Jean de La Fontaine                     | de La Fontaine | Jean |
Berg, Jan van der                       | van der Berg | Jan |
Di Wu                                   | Wu | Di |
HE Sheng‐li                             | HE | Sheng-li |
Prof. Dr. med. Ann Ball, MD, PhD        | Ball | Ann |
Silva, Ana M.D.                         | Silva | Ana M.D. |
Ann Ball Ann Ball, F. R. S.             | Ball | Ann |
Ann BallPresent address: Oslo           | Ball | Ann |
Ann Ball* (Tide Lab) ann@example.org    | Ball | Ann |
Ann Ball 1758-1822                      | Ball | Ann |
BALLANTI.AM                             | BALLANTI | AM |
van Dam, null                           | van Dam | |
Null, Ann                               | Null | Ann |
Петров Иван Ильич                       | Петров | Иван Ильич |
Иван Ильич Якубович                     | Якубович | Иван Ильич |
王伟                                    | 王伟 | |
"""


@pytest.mark.parametrize("line", NAMES.strip().splitlines(), ids=lambda line: line[:40].strip())
def test_names_are_split_into_parts(line):
    text, *parts = map(str.strip, line.split("|"))
    author = parse_name(text)
    assert [author.family, author.given, author.suffix] == parts


@pytest.mark.parametrize(
    "text",
    ["", "[Anonymous]", "et al.", "[No author name available]", "The Tide Study Group", "x" * 300],
)
def test_placeholders_and_groups_give_none(text):
    assert parse_name(text) is None


def test_numbers_after_a_name_are_ids():
    assert parse_name("Bo Li 0002").id == "dblp:Bo Li 0002"
    assert parse_name("Li, Bo (7000000002)").id == "scopus:7000000002"


def test_separate_name_fields_are_not_split_again():
    author = make_author("Ann Ball", "Bo", "Jr")
    assert (author.family, author.suffix, author.undivided) == ("Ann Ball", "Jr.", False)


def test_the_fast_path_equals_the_general_parser(monkeypatch):
    rng = Random(1)
    word_lists = (value for value in vars(tokens).values() if isinstance(value, frozenset | dict))
    special = sorted({word.title() for words in word_lists for word in words if word[0] != "_"})
    plain = ["Ball", "Ann", "Li", "Wei", "AB", "A.", "A.B.", "J.-P.", "Éva", "Ott-Wu", "LI"]
    texts = [
        template.format(*(rng.choice(special if rng.random() < 0.2 else plain) for _ in range(3)))
        for template in ("{}, {}", "{} {}", "{}, {} {}", "{} {} {}")
        for _ in range(800)
    ]

    def parse_texts():
        return [
            parsing._parse_text.__wrapped__(text, family_first)
            for text in texts
            for family_first in (False, True)
        ]

    fast_results = parse_texts()
    monkeypatch.setattr(parsing, "_INVERTED_ORDER", re.compile("(?!)"))
    monkeypatch.setattr(parsing, "_DIRECT_ORDER", re.compile("(?!)"))
    assert [(a, b) for a, b in zip(fast_results, parse_texts(), strict=True) if a != b] == []
