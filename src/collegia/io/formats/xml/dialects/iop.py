"""IOP Publishing's articles, and its separate header files."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

ARTICLE = Dialect(
    "iop",
    entries="article",
    required_child="article-metadata",
    header="header",
    paper=Paths(
        year=[
            "article-metadata/volume-data/year-publication",
            "article-metadata/issue-data/coverdate",
            "header/history/@online",
        ],
        title="header/title-group/title",
        abstract="header/abstract-group/abstract",
        keywords="header/classifications/keywords/keyword",
        text="body",
        doi="article-metadata/article-data/doi",
        venue="article-metadata/jnl-data/jnl-fullname",
        authors=["header/author-group/author|au", "header/author-group/collaboration/author"],
        affiliations="header/address-group/address",
    ),
    person=Paths(
        family="second-name",
        given="first-names",
        suffix="suffix",
        references=["@address", "@second-address"],
    ),
)

HEADER = Dialect(
    "iop",
    entries="header",
    required_child="ident|title_full|author_granular",
    paper=Paths(
        year=["**/date_cover", "**/date_history/@epub", "**/date_online/@header"],
        title="**/title_full",
        abstract=["**/header_text[heading=abstract]", "**/header_text"],
        keywords="**/kwd_main",
        doi="**/doi",
        # Each author is listed twice: with name parts, and as one string.
        authors=["**/author_granular", "**/author"],
        affiliations="**/affil",
    ),
    person=Paths(
        family="surname",
        given="given",
        whole=".",
        group="group",
        orcid="@orcid",
        references="@affil",
    ),
)
