"""The input formats, in order of precedence: the first that recognises a file reads it."""

from collegia.io.formats import (
    bibtex,
    dimensions,
    lens,
    medline,
    nips,
    openalex_csv,
    ris,
    scopus,
    stored_records,
    table,
    web_of_science,
)
from collegia.io.formats.json.reader import JSON
from collegia.io.formats.xml.reader import XML

FORMATS = (
    stored_records.STORED_RECORDS,
    XML,
    JSON,
    *nips.NIPS_FORMATS,
    web_of_science.WOS_PLAIN_TEXT,
    *medline.MEDLINE_FORMATS,
    ris.RIS,
    bibtex.BIBTEX,
    web_of_science.WOS_TAB,
    web_of_science.WOS_WORKBOOK,
    scopus.SCOPUS_CSV,
    openalex_csv.OPENALEX_CSV,
    dimensions.DIMENSIONS,
    lens.LENS_CSV,
    # Last, because most tabular exports also match the generic table format.
    table.TABLE,
)
