"""Elsevier's articles and chapters, standalone or wrapped in a feed or an API response."""

from dataclasses import replace

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_HEADS = "head|simple-head|book-review-head"
_WRAPPERS = ("RDF/Description", "coredata")


def _build_paper_paths(head: str, info: str, text: str) -> Paths:
    group = f"{head}/author-group"
    members = f"{group}/collaboration/author-group"
    abstract = f"{head}/abstract[class=author|]"
    return Paths(
        year=f"{info}/copyright/@year",
        title=f"{head}/title",
        abstract=[f"{abstract}[lang=en]", abstract, f"{head}/abstract[class=editor]"],
        keywords=f"{head}/keywords[class!=abr|jel|msc|pacs]/keyword/text",
        text=text,
        doi=f"{info}/doi",
        authors=[f"{group}/author", f"{members}/author"],
        affiliations=[f"{group}/affiliation", f"{members}/affiliation"],
    )


ARTICLE = Dialect(
    "elsevier",
    entries="article|converted-article|simple-article|book-review|exam",
    required_child="item-info",
    header=_HEADS,
    paper=_build_paper_paths(_HEADS, "item-info", "body/sections"),
    person=Paths(
        family="surname",
        given=["given-name", "initials"],
        suffix="suffix",
        orcid="@orcid",
        references="cross-ref|cross-refs/@refid",
    ),
    ancestors=Paths(
        year=[f"{wrapper}/coverDate|coverDisplayDate" for wrapper in _WRAPPERS],
        doi=[f"{wrapper}/doi" for wrapper in _WRAPPERS],
        venue=[f"{wrapper}/publicationName" for wrapper in _WRAPPERS],
    ),
    affiliation=Paths(id="@id", text=["textfn", "affiliation"]),
)

CHAPTER = replace(
    ARTICLE,
    entries="chapter|simple-chapter|fb-non-chapter|introduction",
    required_child="info",
    header="sections",
    paper=_build_paper_paths(".", "info", "sections"),
)

API = Dialect(
    "elsevier",
    entries="full-text-retrieval-response",
    required_child="coredata",
    header="coredata",
    paper=Paths(
        year="coredata/coverDate",
        title="coredata/title",
        abstract="coredata/description",
        keywords="coredata/subject",
        text="originalText/doc/rawtext",
        doi="coredata/doi",
        venue="coredata/publicationName",
        authors="coredata/creator",
    ),
    person=Paths(whole="."),
    nested=Paths(entries="originalText/doc/serial-item|nonserial-item"),
)
