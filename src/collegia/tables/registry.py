"""Every table that a run can write."""

from collegia.tables import (
    affinity,
    communities,
    corpus,
    diachronic,
    graphs,
    paths,
    records,
    report,
    text,
    topics,
)
from collegia.tables.table import Table


def list_tables() -> list[Table]:
    """Return the tables in the order of the stages, with their wildcard `{own}` filled in."""
    table_by_path: dict[str, Table] = {}
    for module in corpus, records, text, graphs, communities, topics, diachronic, affinity, report:
        for table in (value for value in vars(module).values() if isinstance(value, Table)):
            for own in "", "own_":
                path = table.path.replace("{own}", own)
                table_by_path.setdefault(path, table.with_path(path))
    for table in affinity.AFFINITY_EDGES, affinity.GROUPS, affinity.GROUP_EDGES:
        path = paths.get_document_path(table.path)
        table_by_path[path] = table.with_path(path)
    return list(table_by_path.values())
