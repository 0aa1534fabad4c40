"""The outputs of release 0.1.0, which kept no manifest: recognised by path and by content."""

import re
from pathlib import Path

_PERIOD = r"(?:all|\d{4}(?:-\d{4})?)"
_PAIR = rf"{_PERIOD}__{_PERIOD}"
_NETWORK = rf"(?:{_PERIOD}|affinity)"
_IN_PERIOD = rf"(?:periods/{_PERIOD}/)?"

# Each path under results/, and a pattern for the first bytes of such a file.
_SIGNATURES = {
    rf"""(?: corpus/(?:author_review|authors|authorships|files|mentions|papers|phrases|records
            |tokens|vocabulary)
        | periods/{_PERIOD}/(?:bylines|nodes|edges|communities|community_(?:names|papers|summary)
            |replicates|stability|cdlib/\w+|(?:own_)?(?:author|edge|community)_topics)
        | {_IN_PERIOD}topics/(?:(?:author|word)_evidence|(?:author_|paper_)?topics|topic_words
            |comparable_mixtures|trends)
        | {_IN_PERIOD}affinity/(?:documents/)?(?:cross_table|edges|group_edges|groups|researchers
            |missing_collaborations|documents|index/(?:papers|people|postings|terms|embeddings))
        | diachronic/(?:lineage_communities|roles|pairs/{_PAIR}/(?:events|matches))
        | layout/(?:authors|groups) )\.parquet""": rb"PAR1",
    rf"""(?: provenance | periods | graphs | corpus/(?:inputs|report) | demo/truth
        | periods/{_PERIOD}/(?:graph|communities) | {_IN_PERIOD}topics/(?:fit|candidates/\d+)
        | {_IN_PERIOD}affinity/(?:documents/)?(?:search|summary|index/settings)
        | diachronic/(?:lineages|(?:\w+/)?{_PAIR}) )\.json""": rb'\{\s*"schema_version"',
    r"""(?: corpus/author_review | exports/csv/(?:affinity_(?:cross_table|edges|groups)|authors
        |author_topics|authorships|communities|community_(?:members|topics)|edges|events|lineages
        |matches|missing_collaborations|papers|researchers|roles|topic_trends|topic_words|topics)
        )(?:-\d+)?\.csv""": rb"\xef\xbb\xbf",
    rf"exports/gexf/(?:{_NETWORK}|dynamic|matches/{_PAIR}/\d+-\d+)\.gexf": rb".*<creator>collegia",
    rf"exports/graphml/{_NETWORK}\.graphml": rb"<\?xml",
    rf"exports/vosviewer/{_NETWORK}\.json": rb'\{"network"',
    rf"""figures/(?:alluvial|distributions|topic_trends|network_{_PERIOD})
        \.(?:png|svg)""": rb"\x89PNG.*Matplotlib|<\?xml",
    r"demo/corpus\.zip": rb"PK",
    r"report\.html": rb".*<title>collegia</title>",
    r"methods\.md": rb"The analysis was made with collegia",
}
_SIGNATURE_SIZE = 512
# Snakemake left this file in each directory of figures or exports.
_DIRECTORY_MARKER = ".snakemake_timestamp"


def list_legacy_outputs(directory: Path) -> list[str]:
    """Return the files under `results/` that 0.1.0 wrote, relative to the run `directory`."""
    results = directory / "results"
    first_outputs = ["corpus/inputs.json", "corpus/report.json", "demo/truth.json"]
    if not any(_is_legacy_output(results, path) for path in first_outputs):
        return []
    paths = (file.relative_to(results).as_posix() for file in results.rglob("*"))
    return sorted(f"results/{path}" for path in paths if _is_legacy_output(results, path))


def _is_legacy_output(results: Path, path: str) -> bool:
    if not (results / path).is_file():
        return False
    if owner := re.match(r"figures|exports/\w+", path):
        marker = results / owner[0] / _DIRECTORY_MARKER
        if not marker.exists() or marker == results / path:
            return marker.exists()
    for path_pattern, signature in _SIGNATURES.items():
        if re.fullmatch(path_pattern, path, re.VERBOSE):
            with (results / path).open("rb") as file:
                return re.match(signature, file.read(_SIGNATURE_SIZE), re.DOTALL) is not None
    return False
