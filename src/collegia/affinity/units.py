"""Each researcher's organizational unit, from the user's table or from their affiliations."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from collegia._utils.arrays import find_indices
from collegia._utils.storage import PathLike
from collegia.affinity.index import Catalogue
from collegia.affinity.user_tables import (
    AUTHOR_COLUMNS,
    build_author_lookup,
    get_author_reference,
    resolve_names,
)
from collegia.graphs.periods import mask_period
from collegia.io.user_tables import read_user_table
from collegia.names.normalization import normalize_words

UNIT_ALIASES = ("department", "dept", "group", "team", "lab", "centre", "center", "institution")
UNIT_COLUMNS = {**AUTHOR_COLUMNS, "unit": (*UNIT_ALIASES, "faculty", "affiliation")}
DEPARTMENT_PATTERN = re.compile(
    r"(?i)\b(d[eé]pt|d[eé]part[ae]?m|dipartim|div\b|division|fac\b|facul|fakul|abteil|chair|unit\b"
    r"|lehrstuhl|sch\b|school of|coll(ege of)? [a-z]+ (sci|engn)|group|program)"
)
# In descending order of priority.
INSTITUTION_PATTERNS = [
    re.compile(rf"(?i)\b({alternatives})")
    for alternatives in (
        r"univ|uniw|polyte|polit[eé]c|hochschule|inst\w* (of )?tech",
        r"acad|hosp|klinik|council|minist|agency|foundation|inc\b|ltd\b|corp|gmbh",
        r"[ie]n?stit|inst\b|coll\b|college|[eé]cole|cent[er]|ctr\b|lab|research",
    )
]
SEPARATOR_PATTERN = re.compile(r"\s*[,;]\s*")
MULTICAMPUS_PATTERN = re.compile(
    r"(?i)(the )?(university of (california|colorado|illinois|maryland|massachusetts|wisconsin)"
    r"|indian institute of technology|(california|state) (state )?university( of new york)?)"
)
# An institution with a larger share of the authors is divided into its departments.
MAX_INSTITUTION_SHARE = 0.5


def read_units(path: PathLike, catalogue: Catalogue) -> pd.Series:
    """Return units by author ID. An author's several units are joined by semicolons."""
    rows = read_user_table(path, UNIT_COLUMNS, ["unit"])
    references = [(get_author_reference(row), row.location) for row in rows]
    indices = resolve_names(references, build_author_lookup(catalogue))
    pairs = {
        (catalogue.authors["author_id"][indices[name]].as_py(), row["unit"])
        for row, (name, _) in zip(rows, references, strict=True)
        if row["unit"] and name in indices
    }
    units = pd.DataFrame(sorted(pairs), columns=["author_id", "unit"])
    return units.groupby("author_id")["unit"].agg("; ".join)


def infer_units(authorships: pa.Table, catalogue: Catalogue, period: str) -> pd.Series:
    """Return each author's most frequent institution or department in `period`, by recency."""
    lists = authorships["affiliations"].combine_chunks()
    ids = authorships.select(["author_id", "paper_id"]).take(lists.value_parent_indices())
    if not len(ids):
        return pd.Series(dtype="str")
    affiliations = lists.flatten().dictionary_encode()
    parsed = map(parse_affiliation, affiliations.dictionary.to_pylist())
    rows = pd.DataFrame(parsed, columns=["institution", "department"])
    rows = rows.take(affiliations.indices.to_numpy()).reset_index(drop=True)
    papers = find_indices(ids["paper_id"], catalogue.papers["paper_id"])
    rows["author_id"], rows["weight"] = (
        ids["author_id"].to_pandas(),
        catalogue.recency_weights[papers],
    )
    rows = rows[mask_period(catalogue.years[papers], period)]
    rows["institution"] = _normalize_spellings(rows["institution"])
    units = _find_weighted_modes(rows, "institution")
    shares = units.value_counts(normalize=True)
    if len(shares) and shares.iloc[0] > MAX_INSTITUTION_SHARE:
        rows = rows[rows["institution"] == shares.index[0]]
        rows["department"] = _normalize_spellings(rows["department"])
        departments = _find_weighted_modes(rows, "department")
        units.update(departments[units[departments.index] == shares.index[0]])
    return units


def parse_affiliation(affiliation: str) -> tuple[str, str]:
    """Return the institution and the department.

    >>> parse_affiliation("Univ Porto, Fac Econ, Rua Dr Roberto Frias, Porto, Portugal")
    ('Univ Porto', 'Fac Econ')
    >>> parse_affiliation("Dept. of Physics, University of California, Davis, CA, USA")
    ('University of California, Davis', 'Dept. of Physics')
    """
    parts = SEPARATOR_PATTERN.split(affiliation.strip(" ."))
    parts = [part for part in parts if any(map(str.isalpha, part))]
    candidates = [part for part in parts if not DEPARTMENT_PATTERN.match(part)] or parts or [""]
    institution = _find_first_match(INSTITUTION_PATTERNS, candidates) or candidates[0]
    candidates = [part for part in parts if part != institution]
    department = _find_first_match([DEPARTMENT_PATTERN, INSTITUTION_PATTERNS[-1]], candidates)
    if MULTICAMPUS_PATTERN.fullmatch(institution):
        campuses = [part for part in parts[parts.index(institution) + 1 :] if part != department]
        institution = ", ".join([institution, *campuses[:1]])
    return institution, department


def _find_first_match(patterns: list[re.Pattern[str]], parts: list[str]) -> str:
    return next((part for pattern in patterns for part in parts if pattern.search(part)), "")


def _find_weighted_modes(rows: pd.DataFrame, column: str) -> pd.Series:
    weights = rows[rows[column] != ""].groupby(["author_id", column], as_index=False)["weight"]
    ranked = weights.sum().round(9).sort_values("weight", ascending=False, kind="stable")
    return ranked.drop_duplicates("author_id").set_index("author_id")[column]


def _normalize_spellings(names: pd.Series) -> pd.Series:
    """Map variants such as `Univ Porto` and `The University of Porto` to the most frequent one."""
    counts = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    keys = np.array([_make_unit_key(name) for name in counts.index], object)
    return names.map(counts.index.to_series().groupby(keys).transform("first"))


def _make_unit_key(name: str) -> str:
    words = (word for word in normalize_words(name) if word not in {"of", "the", "de", "and", "at"})
    return " ".join(re.sub(r"^(univ|inst|tech|sci|fac)\w*", r"\1", word) for word in words)
