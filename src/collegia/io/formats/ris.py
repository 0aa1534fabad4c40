"""RIS, as written by databases and reference managers."""

import re

from collegia.io.fields import extract_doi_from_url, split_list
from collegia.io.formats.attribution import Byline, add_affiliation
from collegia.io.formats.layout import Layout
from collegia.io.formats.scopus import extract_eid
from collegia.io.formats.tagged import TaggedRecord, TagSyntax, join_lines, make_tag_getter
from collegia.io.records import Record, SkippedEntry
from collegia.names.author import Author
from collegia.names.author_lists import split_name_field
from collegia.names.parsing import parse_name

# Embase writes "(Ball A.; Li B.) Affiliation" in M1, and Ovid "Ball, Ann: Affiliation" in M2.
_AFFILIATION_PATTERNS = {
    "M1": re.compile(r"\(([^()]+)\) (.+)"),
    "M2": re.compile(r"([^:]+): (.+)"),
}

LAYOUT = Layout(
    # `ID` is not used: it is usually unique only within one user's library.
    id=("AN",),
    year=("PY", "Y1", "DA"),
    title=("TI", "T1", "CT", "BT", "ST"),
    abstract=("AB", "N2"),
    keywords=("KW",),
    doi=("DO", "DI", "L3", "M3"),
    venue=("T2", "JF", "JO", "JA", "J2", "BT"),
)


def _parse_entry(record: TaggedRecord) -> Record | SkippedEntry:
    get_field = make_tag_getter(record, repeatable_tags={"KW", "AB", "UR"})
    entry = LAYOUT.build_entry(get_field, _parse_authors(record))
    if isinstance(entry, Record):
        entry.id = entry.id or extract_eid(get_field("UR"))
        entry.doi = entry.doi or extract_doi_from_url(get_field("UR"))
    return entry


def _parse_authors(record: TaggedRecord) -> list[Author]:
    """`A2` to `A4` are ignored: they contain editors, or even cited authors."""
    byline = Byline(_parse_author_tag(record, "AU") or _parse_author_tag(record, "A1"))
    affiliations: list[str] = []
    orcid_pairs = []
    for tag, value in record:
        if tag == "AD":
            affiliations += value.split("\n")
        elif tag == "AI":
            orcid_pairs.append(value.partition(";")[::2])
        elif (pattern := _AFFILIATION_PATTERNS.get(tag)) and (
            match := pattern.match(join_lines(value))
        ):
            names = (re.sub(r", \S+@\S+", "", name) for name in match[1].split(";"))
            byline.assign_affiliation(names, match[2])
    byline.assign_orcids(orcid_pairs)
    byline.assign_paper_affiliations(affiliations)
    return byline.authors


def _parse_author_tag(record: TaggedRecord, author_tag: str) -> list[Author | None]:
    tags = [tag for tag, _ in record]
    is_single_value = tags.count(author_tag) == 1
    authors: list[Author | None] = []
    follows_author = False
    for tag, value in record:
        if tag == author_tag:
            authors += map(parse_name, _split_names(value, is_single_value))
        # OpenAlex puts affiliations in `C1` after each author. Elsewhere that tag is free text.
        elif tag == "C1" and follows_author and "AD" not in tags:
            if authors and authors[-1]:
                add_affiliation(authors[-1], value)
            continue
        follows_author = tag == author_tag
    return authors


def _split_names(value: str, is_single_value: bool) -> list[str]:
    """Some programs write the entire author list as one value."""
    if is_single_value and "\n" not in value:
        return split_name_field(value)
    return split_list(value.replace("\n", ";"))


RIS = TagSyntax(
    re.compile(r"\n ?([A-Z][A-Z\d])[ \t\xa0]{1,3}[-–](?=\s|$)"),
    start_tag="TY",
    terminator=re.compile(rb"\nER +- *\r?\n"),
    end_tag="ER",
).create_format("ris", re.compile(r"\n ?(?:TY\s{1,3}-\s|ER  -)"), _parse_entry)
