"""The NIPS 1987-1999 corpus: OCR texts `nipsVV/PPPP.txt`, listed by `papers.csv` or by `idx/`."""

import re
from collections.abc import Iterable

from collegia._utils.strings import clean_text
from collegia.io.fields import parse_year
from collegia.io.format import Entries, Format, ReadOptions, SkippedFileError
from collegia.io.limits import UnreadableFileError
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source
from collegia.io.tabular.sheets import iter_rows, list_header_candidates
from collegia.names.author import Author
from collegia.names.parsing import parse_name

FIRST_YEAR = 1987
ENCODING = "latin-1"

_COLUMNS = {"file", "year", "title", "authors"}
_TEXT_PATH = re.compile(r"nips\d\d/\d+\.txt")
_INDEX_PATH = re.compile(r"(?:.*/)?idx/a(\d\d)\.txt")
_INDEX_LINE = re.compile(r"(\D+?)[\s,]+(\d+(?:[\s,]+\d+)*)[\s,.]*")


def _is_table(source: Source, options: ReadOptions) -> bool:
    return bool(_TEXT_PATH.search(source.preview, 0, 2000)) and any(
        map(_COLUMNS.issubset, list_header_candidates(source, False))
    )


def _read_table(source: Source, options: ReadOptions) -> Entries:
    papers = (
        Record(
            id=row.get_text("file").removesuffix(".txt"),
            year=parse_year(row.get_text("year")),
            title=clean_text(row.get_text("title")),
            authors=_parse_authors(row.get_text("authors").split(";")),
        )
        for row in iter_rows(source, _COLUMNS.issubset)
    )
    return _load_texts(papers, source, "")


def _read_index(source: Source, options: ReadOptions) -> Entries:
    """Read one volume's author index, whose lines are `Family, Given, page, page...`."""
    if source.directory.has_file(source.path.rpartition("idx/")[0] + "papers.csv"):
        raise SkippedFileError("an index of authors, where papers.csv lists the same papers")
    volume = source.path[-6:-4]
    names_by_page: dict[int, list[str]] = {}
    for line in source.read_bytes().decode(ENCODING).splitlines():
        if match := _INDEX_LINE.fullmatch(line[:1000]):
            for page in re.findall(r"\d+", match[2]):
                names_by_page.setdefault(int(page), []).append(match[1])
        elif line.strip():
            yield SkippedEntry("a line of the index with no name and page")
    papers = (
        Record(
            id=f"nips{volume}/{page:04}",
            year=FIRST_YEAR + int(volume),
            authors=_parse_authors(names),
        )
        for page, names in sorted(names_by_page.items())
    )
    yield from _load_texts(papers, source, "../")


def _parse_authors(names: Iterable[str]) -> list[Author]:
    return [author for name in names if (author := parse_name(name, family_first=True))]


def _load_texts(papers: Iterable[Record], source: Source, root: str) -> Entries:
    missing_ids = []
    for paper in papers:
        paper.venue = "NIPS"
        if text := source.find_sibling(f"{root}{paper.id}.txt"):
            paper.text = text.read_bytes().decode(ENCODING)
        else:
            missing_ids.append(paper.id)
        yield paper
    if missing_ids:
        raise UnreadableFileError(
            f"The texts of {len(missing_ids):,} of its papers are missing, "
            f"first {missing_ids[0]}.txt. Name the whole nipstxt directory as the input."
        )


def _is_text(source: Source, options: ReadOptions) -> bool:
    return bool(_TEXT_PATH.fullmatch(source.name[-len("nips00/0001.txt") :]))


def _skip_text(source: Source, options: ReadOptions) -> Entries:
    """This reason is reported only for a text that `_load_texts` did not load."""
    raise SkippedFileError("a NIPS text that neither papers.csv nor idx/ lists")


NIPS_FORMATS = (
    Format("nips", _is_text, _skip_text),
    Format("nips", _is_table, _read_table),
    Format("nips", lambda source, _: bool(_INDEX_PATH.fullmatch(source.path)), _read_index),
)
