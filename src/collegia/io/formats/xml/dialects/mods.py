"""MODS, as written by ISTEX and library catalogues."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

MODS = Dialect(
    "mods",
    entries="mods",
    paper=Paths(
        id=["identifier[type=istex]", "identifier[type=ark]"],
        year=[
            "originInfo/dateIssued",
            "relatedItem[type=host]/originInfo/dateIssued",
            "relatedItem[type=host]/part/date",
            "part/date",
            "originInfo/copyrightDate",
            "originInfo/dateCreated",
        ],
        title_prefix="titleInfo[type=]/nonSort",
        title=["titleInfo[type=]/title", "titleInfo/title"],
        abstract=["abstract[lang=en|eng][type!=graphical|toc|short]", "abstract"],
        keywords="subject/topic",
        doi="identifier[type=doi]",
        venue="relatedItem[type=host]/titleInfo/title",
        authors="name[type=personal|]",
    ),
    person=Paths(
        family="namePart[type=family]",
        given="namePart[type=given]",
        suffix="namePart[type=termsOfAddress]",
        whole=["namePart[type=]", "displayForm"],
        orcid="nameIdentifier[type=orcid]",
        role="role/roleTerm",
        affiliations="affiliation",
    ),
)
