"""PubMed's tagged text format, also called MEDLINE or NBIB."""

import re

from collegia._utils.strings import clean_orcid
from collegia.io.format import Format
from collegia.io.formats.attribution import add_affiliation
from collegia.io.formats.layout import Layout
from collegia.io.formats.tagged import TaggedRecord, TagSyntax, join_lines, make_tag_getter
from collegia.io.records import Record, SkippedEntry
from collegia.names.author import Author
from collegia.names.parsing import collect_authors, parse_name

# Groups, investigators, editors and personal subjects. An `AD` after these is not an author's.
_NON_AUTHOR_TAGS = {"CN", "FIR", "IR", "FED", "ED", "FPS", "PS"}

LAYOUT = Layout(
    id=("PMID", "PMC", "OID"),
    parse_id=lambda id: f"pmid:{id}" if id.isdigit() else id,
    year=("DP", "DEP"),
    title=("TI", "BTI", "TT"),
    abstract=("AB", "OAB"),
    keywords=("OT", "MH"),
    doi=("AID", "LID"),
    venue=("JT", "TA"),
)


def _parse_authors(record: TaggedRecord) -> list[Author]:
    """Each author has `FAU`, `AU` or both, followed by that author's `AUID` and `AD` lines."""
    authors: list[Author | None] = []
    author = None
    previous_tag = ""
    for tag, value in record:
        if tag == "FAU" or (tag == "AU" and previous_tag != "FAU"):
            authors.append(author := parse_name(value, family_first=True))
        elif tag in _NON_AUTHOR_TAGS:
            authors += [None] * (tag == "CN")
            author = None
        elif tag == "AUID" and author and "ORCID" in value.upper():
            author.orcid = clean_orcid(value)
        elif tag == "AD" and author:
            add_affiliation(author, value)
        previous_tag = tag
    return collect_authors(authors)


def _join_keywords(record: TaggedRecord) -> dict[str, str]:
    """End each keyword with `;`, so that it is not split at commas, and drop MeSH qualifiers."""
    terms = (f"{join_lines(value)};" for tag, value in record if tag == "OT")
    headings = (f"{join_lines(value).split('/')[0]};" for tag, value in record if tag == "MH")
    return {"OT": "".join(terms), "MH": "".join(headings)}


def _parse_entry(record: TaggedRecord) -> Record | SkippedEntry:
    get_tag = make_tag_getter(record, repeatable_tags={"AID", "LID"})
    keywords = _join_keywords(record)
    return LAYOUT.build_entry(lambda tag: keywords.get(tag) or get_tag(tag), _parse_authors(record))


def _create_format(start_tag: str) -> Format:
    tag_pattern = re.compile(r"\n([A-Z]{2,4})[ \xa0]{0,2}[-–](?=\s|$)")
    terminator = re.compile(rb"\n(?=%b ?- )" % start_tag.encode())
    signature = re.compile(rf"^(?:\n(?![A-Z]{{2,4}} {{0,2}}- ).*)*\n{start_tag} ?- ")
    syntax = TagSyntax(tag_pattern, start_tag, terminator)
    return syntax.create_format("medline", signature, _parse_entry)


# The start tags of PubMed, PubMed Central and ERIC.
MEDLINE_FORMATS = [_create_format(start_tag) for start_tag in ("PMID", "PMC", "OWN")]
