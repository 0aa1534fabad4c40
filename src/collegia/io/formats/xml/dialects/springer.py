"""Springer's A++ articles and chapters."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_INFO = "ArticleInfo|ChapterInfo"
_HEADER = "ArticleHeader|ChapterHeader"

SPRINGER = Dialect(
    "springer",
    entries="Article|Chapter",
    required_child=_INFO,
    header=_HEADER,
    paper=Paths(
        year=[
            f"{_INFO}/ArticleCopyright|ChapterCopyright/CopyrightYear",
            f"{_INFO}/ArticleHistory|ChapterHistory/OnlineDate/Year",
        ],
        title=f"{_INFO}/ArticleTitle|ChapterTitle",
        abstract=[f"{_HEADER}/Abstract[Language=en]", f"{_HEADER}/Abstract"],
        keywords=f"{_HEADER}/KeywordGroup/Keyword",
        text="Body",
        doi=f"{_INFO}/ArticleDOI|ChapterDOI",
        authors=f"{_HEADER}/AuthorGroup/Author",
        affiliations=f"{_HEADER}/AuthorGroup/Affiliation",
    ),
    person=Paths(
        particle="AuthorName/Particle",
        family="AuthorName/FamilyName",
        given="AuthorName/GivenName",
        suffix="AuthorName/Suffix",
        orcid="@ORCID",
        references="@AffiliationIDS",
    ),
    ancestors=Paths(
        year="IssueInfo/IssueHistory/CoverDate/Year",
        venue=["JournalInfo/JournalTitle", "BookInfo/BookTitle"],
    ),
    affiliation=Paths(id="@ID", text="."),
)
