"""Test text that must be escaped in HTML, XML, CSV and matplotlib."""

import pyarrow as pa
import pyarrow.compute as pc

from collegia.tables.affinity import GROUPS, MISSING_COLLABORATIONS, RESEARCHERS
from collegia.tables.communities import COMMUNITY_NAMES
from collegia.tables.corpus import AUTHORS, PAPERS
from collegia.tables.diachronic import LINEAGE_COMMUNITIES
from collegia.tables.paths import RESULTS, format_path
from collegia.tables.topics import TOPIC_WORDS, TOPICS

MARKUP = "=<b>B</b></script><img src=x onerror=alert(1)>&amp;\"'$data^$"
TEXT_COLUMNS = [
    (AUTHORS, ["name"]),
    (PAPERS, ["title", "doi", "venue"]),
    (COMMUNITY_NAMES, ["name", "phrases"]),
    (LINEAGE_COMMUNITIES, ["lineage_name"]),
    (TOPICS, ["label"]),
    (TOPIC_WORDS, ["word"]),
    (RESEARCHERS, ["keywords", "unit"]),
    (GROUPS, ["keywords"]),
    (MISSING_COLLABORATIONS, ["terms"]),
]


def inject_markup(directory):
    """Prepend `MARKUP` to every value of `TEXT_COLUMNS` in a results directory."""
    for table, columns in TEXT_COLUMNS:
        pattern = format_path(table.path, "*", scope="").removeprefix(f"{RESULTS}/")
        for path in directory.glob(pattern):
            rows = table.read_arrow(path)
            replacements = {name: prepend_markup(rows[name].combine_chunks()) for name in columns}
            table.write(pa.table({name: rows[name] for name in table.columns} | replacements), path)


def prepend_markup(column):
    if pa.types.is_list(column.type):
        return pa.ListArray.from_arrays(column.offsets, prepend_markup(column.values))
    return pc.binary_join_element_wise(MARKUP, column, " ")
