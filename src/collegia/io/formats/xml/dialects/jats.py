"""NLM and JATS articles, and BITS chapters."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_PERSON_PATHS = Paths(
    family=["name|string-name/surname", "name-alternatives/name|string-name/surname"],
    given=["name|string-name/given-names", "name-alternatives/name|string-name/given-names"],
    suffix="name|string-name/suffix",
    whole="name|string-name",
    orcid=[
        "contrib-id[contrib-id-type=orcid]",
        "ext-link[ext-link-type=orcid]",
        "uri[content-type=orcid]",
    ],
    role="@contrib-type",
    affiliations="aff",
    references=["xref/@rid", "@rid"],
)


def _build_paper_paths(meta: str, venue: list[str]) -> Paths:
    contributors = f"{meta}/contrib-group[content-type!=editors|editor|reviewers]/contrib"
    return Paths(
        year=[
            f"{meta}/pub-date[pub-type=ppub|epub-ppub|cover|print]/year",
            f"{meta}/pub-date[publication-format=print]/year",
            f"{meta}/pub-date[pub-type=collection]/year",
            f"{meta}/pub-date[date-type=collection]/year",
            f"{meta}/pub-date[pub-type!=pmc-release|nihms-submitted]/year",
            f"{meta}/pub-date/@iso-8601-date",
            f"{meta}/pub-date/string-date",
            f"{meta}/permissions/copyright-year",
            f"{meta}/copyright-year",
        ],
        title=f"{meta}/title-group/article-title|title",
        abstract=[f"{meta}/abstract[abstract-type=|abstract|main]", f"{meta}/abstract"],
        keywords=[
            f"{meta}/kwd-group[kwd-group-type!=abbr|abbreviations]/kwd",
            f"{meta}/kwd-group/compound-kwd/compound-kwd-part[content-type=term|keyword|text]",
        ],
        text="body",
        doi=[
            f"{meta}/article-id[pub-id-type=doi]",
            f"{meta}/book-part-id[book-part-id-type=doi]",
            f"{meta}/book-part-id[pub-id-type=doi]",
        ],
        venue=venue,
        authors=[contributors, f"{contributors}/collab/contrib-group/contrib"],
        affiliations=[
            f"{meta}/aff|aff-alternatives",
            f"{meta}/contrib-group/aff|aff-alternatives",
            f"{contributors}/aff",
        ],
    )


ARTICLE = Dialect(
    "jats",
    entries="article",
    required_child="front",
    header="front",
    paper=_build_paper_paths(
        "front/article-meta",
        [
            "front/journal-meta/journal-title-group/journal-title",
            "front/journal-meta/journal-title",
            "front/journal-meta/abbrev-journal-title",
        ],
    ),
    person=_PERSON_PATHS,
)

CHAPTER = Dialect(
    "jats",
    entries="book-part",
    required_child="book-part-meta",
    header="book-part-meta",
    paper=_build_paper_paths("book-part-meta", []),
    person=_PERSON_PATHS,
    ancestors=Paths(year="book-meta/pub-date/year", venue="book-meta/book-title-group/book-title"),
    # A `book-part` may be a container of chapters.
    nested=Paths(entries="body/book-part"),
)
