"""BibTeX and BibLaTeX, whether exported or written by hand."""

import re
from collections import Counter
from collections.abc import Iterator

from collegia._utils.strings import unescape_entities
from collegia.io.fields import extract_doi_from_url, split_list
from collegia.io.format import Entries, Format, ReadOptions
from collegia.io.formats.attribution import Byline
from collegia.io.formats.bibtex_parser import BibtexEntry, parse_bibtex
from collegia.io.formats.diagnostics import Diagnostics
from collegia.io.formats.latex import decode_latex
from collegia.io.formats.layout import Layout
from collegia.io.formats.scopus import extract_eid
from collegia.io.formats.tagged import join_lines, normalize_newlines
from collegia.io.formats.web_of_science import assign_wos_orcids
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source
from collegia.names.author import Author
from collegia.names.author_lists import split_name_field
from collegia.names.parsing import make_author, parse_name

# Comments, and a few lines such as Scopus's export date, may precede the first entry.
_SIGNATURE = re.compile(
    r"(?:\s*+%.*+)*+(?:\s*+[^@\s].*+(?:\s*+%.*+)*+){0,8}+\s*+"
    r"@ ?(?:(?i:string|comment|preamble)\s*[{(]|[A-Za-z]+\s*[{(][^=]{0,300}=)"
)
_SEPARATOR_OR_BRACE = re.compile(r"[{}]|\s(?:and|AND)(?=\s)|;(?=\s)")
_BRACED_FAMILY = re.compile(r"([^,{}]+) \{(\w[^{}]* [^{}]*)\}")
_NAME_PART = re.compile(r"(\w+)=([^,]*)")
# Maps each field of a `crossref` parent to the field of the child that inherits it.
_INHERITED_FIELDS = {"year": "year", "date": "date", "booktitle": "booktitle", "title": "booktitle"}

LAYOUT = Layout(
    id=("unique-id", "eid"),
    year=("year", "date", "earlyaccessdate"),
    title=("title",),
    abstract=("abstract",),
    keywords=("author_keywords", "keywords", "keyword", "keywords-plus"),
    doi=("doi",),
    venue=("journal", "journaltitle", "booktitle"),
)


def _read_bibtex(source: Source, options: ReadOptions) -> Entries:
    text = normalize_newlines(source.read_text())
    entries = list(parse_bibtex(text))
    key_counts = Counter(entry.key for entry in entries)
    entries_by_key = {entry.key.lower(): entry for entry in entries if entry.key}
    diagnostics = Diagnostics(source.name)
    # Lines are counted incrementally: `line` is the line number at `offset`.
    line = offset = 0
    for entry in entries:
        if parent := entries_by_key.get(entry.fields.get("crossref", "").strip().lower()):
            for parent_field, field in _INHERITED_FIELDS.items():
                entry.fields[field] = entry.fields.get(field) or parent.fields.get(parent_field, "")
        if not entry.is_complete:
            line, offset = line + text.count("\n", offset, entry.start), entry.start
            diagnostics.add_error(
                f"The entry at line {line} does not close, so it may be incomplete. "
                "Check its braces and commas."
            )
        yield _convert_entry(entry, entry.key if key_counts[entry.key] == 1 else "")
    diagnostics.report_all()


def _convert_entry(entry: BibtexEntry, key: str) -> Record | SkippedEntry:
    def get_field(name: str) -> str:
        value = entry.fields.get(name, "")
        return re.sub(r"[\\{}]", "", value) if name == "doi" else decode_latex(join_lines(value))

    record = LAYOUT.build_entry(get_field, _parse_authors(entry.fields))
    if isinstance(record, Record):
        url = entry.fields.get("url", "")
        record.id = record.id or extract_eid(url) or key
        record.doi = record.doi or extract_doi_from_url(url.replace("\\", ""))
    return record


def _parse_authors(fields: dict[str, str]) -> list[Author]:
    byline = Byline(map(_parse_author, _split_names(join_lines(fields.get("author", "")))))
    affiliations = decode_latex(fields.get("affiliation") or fields.get("affiliations", ""))
    if "unique-id" in fields and "affiliation" in fields:
        _assign_wos_affiliations(byline, affiliations)
    elif affiliations:
        byline.assign_paper_affiliations(split_list(affiliations))
    orcids = decode_latex(fields.get("orcid-numbers", ""))
    assign_wos_orcids(byline, split_list(orcids.replace("\n", ";")))
    return byline.authors


def _split_names(text: str) -> Iterator[str]:
    """Split `text` at each "and" or semicolon outside braces."""
    # Older Web of Science exports enclose the list in a second pair of braces.
    if re.fullmatch(r"\{[^{}]+, [^{}]+ and [^{}]+, [^{}]+\}", text):
        text = text[1:-1]
    text = unescape_entities(text)
    depth = start = 0
    for match in _SEPARATOR_OR_BRACE.finditer(text):
        if match[0] in "{}":
            depth += 1 if match[0] == "{" else -1
        elif depth <= 0:
            yield text[start : match.start()].strip()
            start = match.end()
    if start:
        yield text[start:].strip()
    elif text.count(",") > 2 and "=" not in text:
        yield from split_name_field(text)
    else:
        yield text


def _parse_author(name: str) -> Author | None:
    if "family=" in name:
        parts = {part: decode_latex(words) for part, words in _NAME_PART.findall(name)}
        family = f"{parts.get('prefix', '')} {parts.get('family', '')}"
        return make_author(family, parts.get("given"), parts.get("suffix"))
    if match := _BRACED_FAMILY.fullmatch(name):
        return make_author(decode_latex(match[2]), decode_latex(match[1]))
    # An "and" remains only if it was in braces, which denote a group.
    return None if " and " in name else parse_name(decode_latex(name))


def _assign_wos_affiliations(byline: Byline, text: str) -> None:
    """Assign the affiliations of lines such as "Ball, Ann; Li, Bo, MIT, Cambridge, USA."."""
    lines = [join_lines(line) for line in re.split(r"\.\s*\n", text)]
    for line in lines:
        *names, last_item = line.split(";")
        *name, affiliation = last_item.split(",", 2)
        byline.assign_affiliation([*names, ",".join(name)], affiliation)
    byline.assign_paper_affiliations(lines)


def _is_bibtex(source: Source, options: ReadOptions) -> bool:
    return "@" in source.preview and bool(_SIGNATURE.match(source.preview.replace("\r", "\n")))


BIBTEX = Format("bibtex", _is_bibtex, _read_bibtex)
