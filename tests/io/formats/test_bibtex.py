import logging

import bibtexparser
import pytest
from pylatexenc.latexencode import unicode_to_latex

from collegia.io.formats.bibtex_parser import parse_bibtex
from collegia.io.formats.latex import decode_latex
from collegia.io.formats.tagged import normalize_newlines
from tests.io.formats.samples import ORCID, TAGGED, get_family_names, read_valid_content


def test_real_entries_match_bibtexparser(formats_directory, caplog):
    caplog.set_level(logging.ERROR)
    for file in sorted(formats_directory.glob("bibtex/*/*.bib")):
        text = normalize_newlines(file.read_text("utf-8"))
        blocks = bibtexparser.parse_string(text, parse_stack=[]).blocks
        expected = []
        for block in blocks:
            while hasattr(block, "ignore_error_block"):
                block = block.ignore_error_block
            if hasattr(block, "fields"):
                fields = reversed(block.fields)
                expected.append({field.key.lower(): field.value[1:-1] for field in fields})
        assert len(expected) > 200
        assert [entry.fields for entry in parse_bibtex(text)] == expected


def test_latin_letters_round_trip_through_latex():
    for letter in filter(str.isalpha, map(chr, range(0xC0, 0x17F))):
        if letter not in "ĦħĲĳĸĿŀŉŦŧŰű":
            assert decode_latex(unicode_to_latex(f"a{letter}b")) == f"a{letter}b"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\"Ozg\"ur \c Cet\'\i n, J\o rn, {\v{S}}a\v{c}", "Özgür Çetín, Jørn, Šač"),
        (r"from \$5 to \$9, or $5 to $9", "from $5 to $9, or $5 to $9"),
        (r"CO$_2$ in $k$-means at $\beta$ decay", "CO2 in k-means at β decay"),
        (r"{\em In vivo} \textbf{at} ~5% of \url{a.org}", " In vivo at ~5% of a.org"),
        (r"``Big''---J.~Doe, pages 1--2", "“Big”—J. Doe, pages 1–2"),
        (r"\unknown{word} {[}1{]} a\_b", "word [1] a_b"),
    ],
)
def test_decode_latex(latex, text):
    assert decode_latex(latex) == text


def test_macros_duplicate_keys_and_group_positions(tmp_path):
    first, second = read_valid_content(TAGGED["bibtex"], tmp_path)
    assert (first.venue, first.id, second.id) == ("Tides and Seas", "", "")
    assert [author.places_skipped for author in first.authors] == [0, 1]
    assert second.authors[0].suffix == "III"


@pytest.mark.parametrize("abstract", ["a { b", "a } b", "a }, b {", "a }} b"])
def test_unbalanced_brace_preserves_all_fields(abstract, tmp_path):
    entry = "@article{k,\ntitle={Sets},\nabstract={%s},\nyear={2001},\nauthor={Ball, A.},\n}\n"
    records = read_valid_content(entry % abstract * 2, tmp_path)
    assert [(record.year, get_family_names(record), record.abstract[-1]) for record in records] == [
        (2001, ["Ball"], "b")
    ] * 2


def test_entries_on_one_line_without_keys_and_with_a_crossref(tmp_path):
    text = (
        " @article{title={A}, year=2001} @article{, title={B}, crossref={P}} "
        "@proceedings{p, title={Tides 2002}, year={2002}, editor={Ed Ott}}"
    )
    records = read_valid_content(text, tmp_path)
    assert [(record.title, record.year, record.venue, record.authors) for record in records] == [
        ("A", 2001, "", []),
        ("B", 2002, "Tides 2002", []),
        ("Tides 2002", 2002, "", []),
    ]


@pytest.mark.parametrize(
    "names",
    [
        "Ball, Ann AND van Dam, Bo",
        "Ball, Ann; van Dam, Bo",
        "Ball, A., van Dam, B.",
        "{Ball, Ann and van Dam, Bo}",
        "{Ball}, Ann and family=Dam, given=Bo, prefix=van, useprefix=true",
    ],
)
def test_author_lists(names, tmp_path):
    [record] = read_valid_content(f"@article{{k, author={{{names}}}}}", tmp_path)
    assert get_family_names(record) == ["Ball", "van Dam"]


def test_web_of_science_affiliations_and_orcids(tmp_path):
    [record] = read_valid_content(
        "@article{ WOS:1,\nAuthor = {Ball, Ann and Li, Bo},\n"
        "Affiliation = {{Ball, Ann; Li, Bo, Tide \\& Sea Lab, Oslo.\n   Li, Bo, MIT, USA.}},\n"
        f"ORCID-Numbers = {{{{Li, Bo/{ORCID}}}}},\nUnique-ID = {{{{WOS:1}}}},\n}}",
        tmp_path,
    )
    assert [(author.affiliations, author.orcid) for author in record.authors] == [
        (["Tide & Sea Lab, Oslo"], ""),
        (["Tide & Sea Lab, Oslo", "MIT, USA"], ORCID),
    ]


def test_exponential_macro_expansion_is_bounded():
    macros = "".join(f"\n@string{{s{index + 1} = s{index} # s{index}}}" for index in range(100))
    [entry] = parse_bibtex(f"{macros}\n@misc{{k, title = s100}}")
    assert 0 < len(entry.fields["title"]) < 5000
