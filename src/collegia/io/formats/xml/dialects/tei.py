"""TEI, as written by ISTEX, GROBID and HAL."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_PERSON_PATHS = Paths(
    particle="persName|name/nameLink",
    family="persName|name/surname",
    given=["persName|name/forename[full!=init]", "persName|name/forename"],
    suffix="persName|name/genName",
    whole="persName|name[type!=org]",
    orcid="idno[type=orcid]",
    role="@role",
    affiliations="affiliation",
)


def _build_paper_paths(description: str, profile: str, **other_fields: str) -> Paths:
    source = f"{description}/sourceDesc/biblStruct"
    date = f"{source}/monogr/imprint/date"
    return Paths(
        id=[
            f"{source}/analytic/idno[type=istex]",
            f"{source}/idno[type=istex]",
            f"{description}/publicationStmt/idno[type=istex|halId]",
        ],
        year=[
            f"{date}[type=published|datePub]/@when",
            f"{date}[type=published|datePub]",
            f"{date}/@when",
            date,
            f"{source}/monogr/meeting/date[type=start]",
            f"{description}/publicationStmt/date/@when",
            f"{description}/publicationStmt/date",
            f"{description}/editionStmt/edition/date[type=whenProduced]",
        ],
        title=[
            f"{source}/analytic/title[type=main|]",
            f"{description}/titleStmt/title[type=main|]",
            f"{description}/titleStmt/title",
        ],
        abstract=[f"{profile}/abstract[lang=en]", f"{profile}/abstract"],
        keywords=[
            f"{profile}/textClass/keywords/term",
            f"{profile}/textClass/keywords/list/item",
            f"{profile}/textClass/keywords",
        ],
        doi=[
            f"{source}/analytic/idno[type=doi]",
            f"{source}/idno[type=doi]",
            f"{description}/publicationStmt/idno[type=doi]",
        ],
        venue=[f"{source}/monogr/title", f"{source}/monogr/meeting/title"],
        authors=[
            f"{source}/analytic/author",
            f"{description}/titleStmt/author",
            f"{source}/monogr/author",
        ],
        **other_fields,
    )


TEI = Dialect(
    "tei",
    entries="TEI",
    required_child="teiHeader",
    header="teiHeader",
    paper=_build_paper_paths("teiHeader/fileDesc", "teiHeader/profileDesc", text="text/body"),
    person=_PERSON_PATHS,
    nested=Paths(entries="text/body/listBibl/biblFull"),
)

# In a HAL export, the TEI header describes the export, and the body lists the papers.
HAL = Dialect(
    "tei", entries="biblFull", paper=_build_paper_paths(".", "profileDesc"), person=_PERSON_PATHS
)
