"""Web of Science exports: plain text, tab-delimited text and workbooks."""

import re
from itertools import starmap, zip_longest

from collegia.io.fields import split_list
from collegia.io.formats.attribution import Byline, make_name_key
from collegia.io.formats.layout import FieldGetter, Layout, create_tabular_format
from collegia.io.formats.tagged import TaggedRecord, TagSyntax, join_lines, make_tag_getter
from collegia.io.records import Record, SkippedEntry
from collegia.names.author import Author
from collegia.names.parsing import parse_name

# Excel truncates longer cells.
_MAX_CELL_LENGTH = 32_767

# "[Names] Affiliation", and "Names (corresponding author), Affiliation".
_C1_ITEM = re.compile(r"\[([^\[\]]*)\]([^\[;]*)")
_RP_ITEM = re.compile(r"([^()]*)\((?i:reprint|corresponding) (?i:author)\),([^;]*)")

LAYOUT = Layout(
    id=("UT", "UT (Unique WOS ID)", "UT (Unique ID)"),
    year=("PY", "Publication Year", "EA", "Early Access Date"),
    title=("TI", "Article Title"),
    abstract=("AB", "Abstract"),
    keywords=("DE", "Author Keywords", "ID", "Keywords Plus"),
    doi=("DI", "DOI"),
    venue=("SO", "Source Title"),
)


def assign_wos_orcids(byline: Byline, items: list[str]) -> None:
    """Assign the ORCIDs of `items` such as "Ball, Ann/0000-0002-1825-0097"."""
    if items:
        byline.assign_orcids(item.rpartition("/")[::2] for item in items)


def _parse_authors(get_field: FieldGetter) -> list[Author]:
    short_names = _split_names(get_field("AU") or get_field("Authors"))
    full_names = _split_names(get_field("AF") or get_field("Author Full Names"))
    byline = Byline(starmap(_parse_author, zip_longest(short_names, full_names, fillvalue="")))
    affiliations = get_field("C1") or get_field("Addresses")
    for names, affiliation in _C1_ITEM.findall(affiliations):
        byline.assign_affiliation(names.split(";"), affiliation)
    if "[" not in affiliations:
        # Records before 2008 link only the corresponding author to an affiliation.
        byline.assign_paper_affiliations(split_list(affiliations))
        if match := _RP_ITEM.match(get_field("RP") or get_field("Reprint Addresses")):
            byline.assign_affiliation(match[1].split(";"), match[2])
    assign_wos_orcids(byline, split_list(get_field("OI") or get_field("ORCIDs")))
    return byline.authors


def _split_names(cell: str) -> list[str]:
    """Drop the final, partial item if Excel has truncated `cell`."""
    names = split_list(cell)
    return names[:-1] if _MAX_CELL_LENGTH - 10 <= len(cell) <= _MAX_CELL_LENGTH else names


def _parse_author(short_name: str, full_name: str) -> Author | None:
    """Take the family name from `short_name` (more reliable), and the rest from `full_name`.

    >>> for names in ("Díaz, JC", "Carlos Diaz, Juan"), ("Vu, QH", "Quang Huy Vu"):
    ...     author = _parse_author(*names)
    ...     print(author.family, author.given, sep="|")
    Díaz|Juan Carlos
    Vu|Quang Huy
    """
    author = parse_name(full_name or short_name, family_first=True)
    if not author or short_name.partition(",")[0] in ("", author.family):
        return author
    reference = parse_name(short_name, family_first=True)
    if not reference or not reference.given:
        return author
    has_comma = "," in author.verbatim
    parts = (author.given, author.family) if has_comma else (author.family, author.given)
    words = " ".join(parts).split()
    for word_count in range(1, len(words)):
        splits = [(words[-word_count:], words[:-word_count])]
        if not has_comma:
            splits.append((words[:word_count], words[word_count:]))
        for family, given in splits:
            if make_name_key("".join(family)) == make_name_key(reference.family):
                author.family = " ".join(family) if reference.family.isupper() else reference.family
                author.given, author.undivided = " ".join(given), False
                return author
    return author


def _parse_entry(record: TaggedRecord) -> Record | SkippedEntry:
    get_tag = make_tag_getter(record)

    def get_field(tag: str) -> str:
        """Each line of a list field is one item. Other fields are wrapped text."""
        if tag in ("AU", "AF", "C1"):
            return get_tag(tag).replace("\n", ";")
        return join_lines(get_tag(tag))

    return LAYOUT.build_entry(get_field, _parse_authors(get_field))


WOS_PLAIN_TEXT = TagSyntax(
    re.compile(r"\n([A-Z][A-Z\d])(?=\s|$)"),
    start_tag="PT",
    terminator=re.compile(rb"\nER *\r?\n"),
    end_tag="ER",
    file_tags={"FN", "VR", "EF"},
).create_format(
    "wos-plaintext",
    re.compile(r"\nPT [A-Z]\w* *\n\s*[A-Z][A-Z\d] [^ -]|^\s*FN .*\n\s*VR \d"),
    _parse_entry,
)
WOS_TAB = create_tabular_format(
    "wos-tab",
    LAYOUT,
    _parse_authors,
    [("PT", "AU", "TI"), ("AU", "TI", "UT"), ("AU", "AF"), ("AF", "TI")],
)
WOS_WORKBOOK = create_tabular_format(
    "wos-xls",
    LAYOUT,
    _parse_authors,
    [
        ("Authors", "Article Title", column)
        for column in ("UT (Unique WOS ID)", "UT (Unique ID)", "Author Full Names", "Group Authors")
    ],
)
