"""The XML dialects, in order of precedence: the first that matches an element reads it."""

from collegia.io.formats.xml.dialects import (
    dblp,
    elsevier,
    iop,
    jats,
    mods,
    nature,
    pubmed,
    rsc,
    springer,
    tei,
    wiley,
)

DIALECTS = (
    mods.MODS,
    tei.HAL,
    tei.TEI,
    jats.ARTICLE,
    jats.CHAPTER,
    elsevier.ARTICLE,
    elsevier.CHAPTER,
    elsevier.API,
    nature.NATURE,
    iop.ARTICLE,
    iop.HEADER,
    rsc.RSC,
    wiley.WILEY,
    springer.SPRINGER,
    pubmed.ARTICLE,
    pubmed.CITATION,
    pubmed.BOOK,
    dblp.PAPER,
    dblp.VOLUME,
    dblp.HOME_PAGE,
)

# The root elements of documents that can be split into chunks, with a pattern for their entries.
COLLECTIONS = {
    b"PubmedArticleSet": b"PubmedArticle|PubmedBookArticle",
    b"MedlineCitationSet": b"MedlineCitation",
    b"dblp": b"article|(?:in)?proceedings|book|incollection|(?:phd|masters)thesis|www|data",
    b"modsCollection": b"mods",
    b"pmc-articleset": b"article",
    b"articles": b"article",
}

# Elements that occur among entries but are not papers, with the reason to report.
SKIPPED_ELEMENTS = {
    "DeleteCitation": "a list of deleted PubMed citations",
    "DeleteDocument": "a list of deleted PubMed citations",
    "standOff": "an ISTEX enrichment",
    "serial-issue": "an issue's table of contents",
}
