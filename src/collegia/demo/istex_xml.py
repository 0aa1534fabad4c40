"""Serialization of papers as an ISTEX archive of MODS and TEI files."""

from collections.abc import Iterable
from itertools import cycle
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from collegia._utils.storage import PathLike, write_atomically
from collegia.demo.corpus import Paper

MODS = """<?xml version="1.0" encoding="UTF-8"?>
<mods xmlns="http://www.loc.gov/mods/v3" version="3.6">
  <titleInfo lang="en"><title>{title}</title></titleInfo>{authors}
  <typeOfResource>text</typeOfResource>
  <genre type="research-article">research-article</genre>
  <originInfo>
    <publisher>Synthetic Press</publisher>
    <dateIssued encoding="w3cdtf">{year}</dateIssued>
  </originInfo>
  <language><languageTerm type="code" authority="rfc3066">en</languageTerm></language>
  <abstract lang="en">{abstract}</abstract>
  <note>Synthetic: the paper and its authors are invented.</note>
  <subject lang="en"><genre>keywords</genre>{keywords}</subject>
  <relatedItem type="host">
    <titleInfo><title>{journal}</title></titleInfo>
    <genre type="journal">journal</genre>
  </relatedItem>
  <identifier type="istex">{id}</identifier>
  <identifier type="DOI">{doi}</identifier>
</mods>
"""
MODS_AUTHOR = """
  <name type="personal">
    <namePart type="given">{}</namePart>
    <namePart type="family">{}</namePart>
    <affiliation>{}</affiliation>
    <role><roleTerm type="text">author</roleTerm></role>
  </name>"""

TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">{title}</title></titleStmt>
      <publicationStmt><publisher>Synthetic Press</publisher></publicationStmt>
      <notesStmt><note>Synthetic: the paper and its authors are invented.</note></notesStmt>
      <sourceDesc>
        <biblStruct type="article">
          <analytic>
            <title level="a" type="main">{title}</title>{authors}
            <idno type="istex">{id}</idno>
            <idno type="DOI">{doi}</idno>
          </analytic>
          <monogr>
            <title level="j">{journal}</title>
            <imprint><date type="published" when="{year}"/></imprint>
          </monogr>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract xml:lang="en"><p>{abstract}</p></abstract>
      <textClass><keywords scheme="keyword"><list>{keywords}</list></keywords></textClass>
    </profileDesc>
  </teiHeader>
  <text><body><p/></body></text>
</TEI>
"""
TEI_AUTHOR = """
            <author>
              <persName><forename type="first">{}</forename><surname>{}</surname></persName>
              <affiliation>{}</affiliation>
            </author>"""

# The templates of the document, of an author and of a keyword.
DIALECTS = {
    "mods": (MODS, MODS_AUTHOR, "<topic>{}</topic>"),
    "tei": (TEI, TEI_AUTHOR, "<item><term>{}</term></item>"),
}


def format_xml(paper: Paper, dialect: str) -> str:
    document, author, keyword = DIALECTS[dialect]
    return document.format(
        id=paper.id,
        doi=paper.doi,
        year=paper.year,
        journal=escape(paper.journal),
        title=escape(paper.title),
        abstract=escape(paper.abstract),
        keywords="".join(keyword.format(escape(text)) for text in paper.keywords),
        authors="".join(
            author.format(*map(escape, (*person, affiliation)))
            for person, affiliation in paper.authors
        ),
    )


def write_archive(papers: Iterable[Paper], path: PathLike) -> None:
    """Write a ZIP file with one XML file per paper, in alternating dialects, with no timestamps."""
    with write_atomically(path) as temporary_path, ZipFile(temporary_path, "w") as archive:
        for paper, dialect in zip(papers, cycle(DIALECTS)):
            member = ZipInfo(f"{paper.id}/{paper.id}.{dialect}.xml")
            archive.writestr(member, format_xml(paper, dialect), ZIP_DEFLATED)
