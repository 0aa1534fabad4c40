"""Grouping of the files in an ISTEX download, which has each document in several formats."""

import re
from typing import NamedTuple

# Metadata formats by preference. TEI and MODS mark family names, and TEI includes the body.
METADATA_SUFFIXES = (".tei", ".tei.xml", ".fulltext.tei", ".mods", ".mods.xml", ".json", ".xml")
FULL_TEXT_SUFFIX = ".txt"
REDUNDANT_FILE = "another format of an ISTEX document that was read"

_ISTEX_PATH = re.compile(r"(?P<stem>(?:.*/)?(?P<id>[0-9A-F]{40}|ark_67375_[\w-]+))\.[\w.]+")


class Document(NamedTuple):
    """Alternative files, tried in order until one yields a record."""

    paths: list[str]
    istex_id: str = ""


def group_documents(paths: list[str]) -> list[Document]:
    """Group the `paths` that share an ISTEX ID. Any other path is a document by itself.

    >>> id = "0" * 40
    >>> documents = group_documents([f"{id}.pdf", "other.xml", f"{id}.json", f"{id}.mods.xml"])
    >>> [[path.removeprefix(id) for path in document.paths] for document in documents]
    [['.mods.xml', '.json', '.pdf'], ['other.xml']]
    """
    documents: dict[str, Document] = {}
    for path in paths:
        match = _ISTEX_PATH.fullmatch(path)
        if not match:
            documents[path + "/"] = Document([path])
        elif document := documents.get(match["stem"]):
            document.paths.append(path)
            document.paths.sort(key=lambda path: _rank_format(path, document.istex_id))
        else:
            documents[match["stem"]] = Document([path], match["id"])
    return list(documents.values())


def _rank_format(path: str, istex_id: str) -> int:
    suffix = path.rpartition(istex_id)[2]
    return (*METADATA_SUFFIXES, suffix).index(suffix)
