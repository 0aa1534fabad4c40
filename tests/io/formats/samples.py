"""Two synthetic papers in every tagged and tabular format, and helpers that serialize them."""

import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from tests.io.samples import ABSTRACT, ORCID, read_content

TITLE = 'Waves, tides and "foam"'
# Each paper's year, title, abstract, DOI and family names.
PAPERS = [
    (2003, TITLE, ABSTRACT, "10.5555/waves", ["Müller", "van Dam"]),
    (2004, "Calm", "", "", ["Roach"]),
]


def to_csv(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def to_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def to_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def to_json_lines(objects):
    return "".join(json.dumps(row) + "\n" for row in objects)


def to_parquet(objects):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(objects), content)
    return content.getvalue()


def build_rows(header, first_cells, second_cells):
    """Return `header` and the two papers: four common columns, then the format-specific cells."""
    return [
        header.split("|"),
        [2003, TITLE, ABSTRACT, "10.5555/WAVES", *first_cells],
        [2004, "Calm", "", "", *second_cells],
    ]


SCOPUS_HEADER = "Year|Title|Abstract|DOI|Authors|"
AFFILIATIONS = "Tide Lab, Oslo; Sea School, Delft"
WOS_FIRST_CELLS = [
    "J",
    "Müller, A; van Dam, B",
    "Mueller, Ann; van Dam, Bo",
    "[Mueller, Ann] Tide Lab, Oslo; [Mueller, Ann; van Dam, Bo] Sea School, Delft",
    f"Muller, Ann/{ORCID}",
    "WOS:1",
]
WOS_SECOND_CELLS = ["J", "Roach, M", "Roach, Mack, III", "", "", "WOS:2"]
TABLE = build_rows(
    "year|title|abstract|doi|authors|id|affiliations",
    ["Müller, Ann; Bo van Dam", "p1", AFFILIATIONS],
    ["Roach, Mack, III", "p2", ""],
)
TABULAR = {
    "table": TABLE,
    "wos-tab": build_rows("PY|TI|AB|DI|PT|AU|AF|C1|OI|UT", WOS_FIRST_CELLS, WOS_SECOND_CELLS),
    "wos-xls": build_rows(
        "Publication Year|Article Title|Abstract|DOI|Publication Type|Authors|Author Full Names|"
        "Addresses|ORCIDs|UT (Unique WOS ID)",
        WOS_FIRST_CELLS,
        WOS_SECOND_CELLS,
    ),
    "scopus-csv 1": build_rows(
        SCOPUS_HEADER + "Affiliations|Authors with affiliations|EID",
        [
            "Müller, A., van Dam, B.",
            AFFILIATIONS,
            "Müller, A., Tide Lab, Oslo, Sea School, Delft; van Dam, B., Sea School, Delft",
            "2-s2.0-1",
        ],
        ["Roach, M., III", "", "", "2-s2.0-2"],
    ),
    "scopus-csv 2": build_rows(
        SCOPUS_HEADER + "EID", ["Müller A., van Dam B.", "2-s2.0-1"], ["Roach III M.", "2-s2.0-2"]
    ),
    "scopus-csv 3": build_rows(
        SCOPUS_HEADER + "Author(s) ID|EID",
        ["Müller A., van Dam B.", "7000000001;7000000002;", "2-s2.0-1"],
        ["Roach M., III", "7000000003;", "2-s2.0-2"],
    ),
    "scopus-csv 4": build_rows(
        SCOPUS_HEADER + "Author full names|Author(s) ID|Affiliations|Authors with affiliations",
        [
            "Müller A.; van Dam B.",
            "Müller, Ann (7000000001); van Dam, Bo (7000000002)",
            "7000000001; 7000000002",
            AFFILIATIONS,
            "Müller, Ann, Tide Lab, Oslo, Sea School, Delft; van Dam B., Sea School, Delft",
        ],
        ["Roach M., III", "Roach, Mack (7000000003)", "7000000003", "", ""],
    ),
    "openalex-csv": build_rows(
        "publication_year|display_name|abstract|doi|authorships.author.display_name|"
        "authorships.author.id|authorships.author.orcid|authorships.institutions.display_name",
        [
            "Ann Müller|Bo van Dam",
            "https://openalex.org/A1|https://openalex.org/A9999999999",
            f"https://orcid.org/{ORCID}|None",
            "Tide Lab, Oslo|Sea School, Delft",
        ],
        ["Mack Roach III", "https://openalex.org/A3", "", ""],
    ),
    "dimensions-csv": [
        ["About the data: Exported on Jan 1, 2024. Criteria: waves"],
        *build_rows(
            "PubYear|Title|Abstract|DOI|Rank|Publication ID|Authors|Authors Affiliations",
            [
                1,
                "pub.1",
                "Müller, Ann; van Dam, Bo",
                f"Müller, Ann ({AFFILIATIONS}); van Dam, Bo (Sea School, Delft)",
            ],
            [2, "pub.2", "Roach, Mack", "Roach, Mack ()"],
        ),
    ],
    "lens-csv": build_rows(
        "Publication Year|Title|Abstract|DOI|Lens ID|Author/s",
        ["000-1", "Ann M&uuml;ller; Bo van Dam; null The Tide Consortium"],
        ["000-2", "Mack Roach"],
    ),
}

TAGGED = {
    "wos-plaintext": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Müller, A
   van Dam, B
AF Mueller, Ann
   van Dam, Bo
CA Tide Watchers
TI Waves, tides and
   "foam"
DE waves; sea
   foam
AB We watch waves.
   They break. (C) 2003 Tide Press. All rights reserved.
C1 [Mueller, Ann] Tide Lab, Oslo.
   [Mueller, Ann; van Dam, Bo] Sea School, Delft.
OI Muller,
   Ann/{ORCID}
PY 2003
EA DEC 2002
DI 10.5555/WAVES
UT WOS:1
ER

PT J
AU Roach, Mack, III
BE Editor, E
TI Calm
PY 2004
UT WOS:2
ER

EF
""",
    "ris": f"""1.
TY  - JOUR
AU  - Müller, Ann
AU  - Bo van Dam
A2  - Cited, Cy
AI  - Müller, Ann; ORCID: https://orcid.org/{ORCID}
TI  - {TITLE}
AB  - We watch waves.
They break. [ABSTRACT FROM AUTHOR]
AB  - Copyright of Tides is the property of Tide Press.
KW  - waves
KW  - sea foam
M2  - Müller, Ann: Tide Lab, Oslo
Y1  - 2003/05/01/
UR  - https://doi.org/10.5555/WAVES
ER  -

2.
TY  - JOUR
A1  - Roach, Mack, III
T1  - Calm
PY  - 2004//
ER  -
""",
    "medline": f"""PMID- 1
OWN - NLM
DP  - 2003 Dec-2004 Jan
TI  - Waves, tides and
      "foam"
AB  - {ABSTRACT}
FAU - Müller, Ann
AU  - Müller A
AUID- ORCID: {ORCID}
AD  - Tide Lab,
      Oslo. ann@example.org.
AU  - van Dam B
FIR - Member, Mo
AD  - Elsewhere
PMC - PMC1
OT  - waves
OT  - sea
      foam
AID - S01 [pii]
AID - 10.5555/WAVES [doi]

PMID- 2
DP  - 2004
TI  - Calm
FAU - Roach, Mack 3rd
AU  - Roach M 3rd
""",
    "bibtex": r"""Scopus
EXPORT DATE: 1 January 2024

@string{tides = "Tides"}
% @article{old, title = {Commented out}}
@ARTICLE{ Müller 2003,
  Author = {M{\"u}ller, Ann and {Tide and Sea Ltd} and Bo {van Dam} and others},
  Title = {{W}aves, tides and "foam"},
  journal = tides # " and Seas", year = 2003,
  funding_text 1 = {Nobody},
  abstract = "We watch \emph{waves}.
     They break.",
  keywords = {waves, sea foam},
  doi = {10.5555/WAVES},
}
@comment{
@article{older, title = {Commented out}}
}
@inproceedings(Müller 2003, author = "Roach, III, Mack", title = {Calm}, date = {2004-05})
""",
}

TEXTS = {name: to_csv(rows) for name, rows in TABULAR.items()} | TAGGED


def read_valid_content(content, directory, **columns):
    """Return the records of `content`, asserting that it is read without an error."""
    records, status = read_content(content, directory, **columns)
    assert status.error == ""
    return records


def get_family_names(record):
    return [author.family for author in record.authors]


def summarize_records(records):
    return [
        (record.year, record.title, record.abstract, record.doi, get_family_names(record))
        for record in records
    ]
