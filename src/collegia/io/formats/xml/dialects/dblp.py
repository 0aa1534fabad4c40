"""The DBLP dump, and the responses of its search and person APIs."""

from dataclasses import replace

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

PAPER = Dialect(
    "dblp-xml",
    entries="article|inproceedings|incollection|book|phdthesis|mastersthesis|data|info",
    required_child="year|author",
    paper=Paths(
        id=["@key", "key"],
        year="year",
        title="title",
        doi=["doi", "ee"],
        venue=["journal|booktitle|venue", "school|series"],
        authors=["author", "authors/author"],
    ),
    person=Paths(whole=".", orcid="@orcid"),
)

VOLUME = replace(
    PAPER, entries="proceedings", required_child="title", exclusion_reason="a volume of proceedings"
)
HOME_PAGE = replace(PAPER, entries="www", required_child="", exclusion_reason="a DBLP home page")
