"""PubMed's articles and books."""

from dataclasses import replace

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_AUTHORS = "AuthorList[Type!=editors]/Author[ValidYN!=N]"


def _build_paper_paths(citation: str, *doi_paths: str) -> Paths:
    article = f"{citation}/Article"
    return Paths(
        id=f"{citation}/PMID",
        year=[
            f"{article}/Journal/JournalIssue/PubDate/Year|MedlineDate",
            f"{article}/ArticleDate/Year",
        ],
        title=[f"{article}/ArticleTitle", f"{article}/VernacularTitle"],
        abstract=[f"{article}/Abstract", f"{citation}/OtherAbstract"],
        keywords=[
            f"{citation}/KeywordList/Keyword",
            f"{citation}/MeshHeadingList/MeshHeading/DescriptorName",
        ],
        doi=[f"{article}/ELocationID[EIdType=doi][ValidYN!=N]", *doi_paths],
        venue=f"{article}/Journal/Title",
        authors=f"{article}/{_AUTHORS}",
    )


ARTICLE = Dialect(
    "pubmed-xml",
    entries="PubmedArticle",
    header="MedlineCitation",
    paper=_build_paper_paths("MedlineCitation", "PubmedData/ArticleIdList/ArticleId[IdType=doi]"),
    person=Paths(
        family="LastName",
        given=["ForeName|FirstName|MiddleName", "Initials"],
        suffix="Suffix",
        orcid="Identifier[Source=orcid]",
        affiliations=["AffiliationInfo/Affiliation", "Affiliation"],
    ),
    id_prefix="pmid:",
)

CITATION = replace(ARTICLE, entries="MedlineCitation", paper=_build_paper_paths("."))

BOOK = replace(
    ARTICLE,
    entries="PubmedBookArticle",
    header="BookDocument",
    paper=Paths(
        id="BookDocument/PMID",
        year="BookDocument/Book/PubDate/Year|MedlineDate",
        title=["BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"],
        abstract="BookDocument/Abstract",
        keywords="BookDocument/KeywordList/Keyword",
        doi=[
            "BookDocument|PubmedBookData/ArticleIdList/ArticleId[IdType=doi]",
            "BookDocument/Book/ELocationID[EIdType=doi]",
        ],
        venue=["BookDocument/Book/CollectionTitle", "BookDocument/Book/BookTitle"],
        authors=[f"BookDocument/{_AUTHORS}", f"BookDocument/Book/{_AUTHORS}"],
    ),
)
