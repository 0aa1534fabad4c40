"""The review table: each linkage decision, with its reason and its margin."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import expand_ranges
from collegia.disambiguation.assignment import NO_AUTHOR, Assignment, rank_codes, rank_texts
from collegia.disambiguation.clustering import Clustering, sort_by_score
from collegia.disambiguation.features import MAX_COAUTHORS
from collegia.disambiguation.scoring import compute_field_weights
from collegia.names.compatibility import Difference

# A non-match between different spellings is listed if its score exceeds this.
MIN_NEAR_MISS_SCORE = -2.0
# A reason names the fields whose absolute weight is at least this.
MIN_REPORTED_WEIGHT = 0.5
MAX_LISTED_COAUTHORS = 5
# A longer list would overflow a spreadsheet cell.
MAX_LISTED_PAPERS = 200

DIFFERENCE_LABELS = {
    **{flag: name.lower().replace("_", " ") for name, flag in Difference.__members__.items()},
    Difference.EXCHANGED_NAMES: "name order",
}


def build_review_table(
    assignment: Assignment, clustering: Clustering, mentions: pa.Table, papers: pa.Table
) -> pa.Table:
    """Return a row per spelling of each author with several, a namesake or a near miss."""
    mention_ids = np.flatnonzero(assignment.author_rows != NO_AUTHOR)
    author_rows = assignment.author_rows[mention_ids]
    spelling_rows = assignment.spelling_rows[mention_ids]
    keys = author_rows * len(assignment.spellings) + spelling_rows
    _, first_indices, entry_ids = np.unique(keys, return_index=True, return_inverse=True)
    entries = pd.DataFrame(
        {
            "author": author_rows[first_indices],
            "spelling": spelling_rows[first_indices],
            "form": clustering.form_ids[mention_ids[first_indices]],
            "is_overridden": np.bincount(entry_ids, assignment.is_overridden[mention_ids]) > 0,
            "has_id": np.bincount(entry_ids, clustering.has_id[mention_ids]) > 0,
        }
    )
    matches = _explain_matches(entries, assignment, clustering.matches)
    non_matches = _explain_non_matches(entries, assignment, clustering.non_matches)
    is_listed = (matches["decision"] != "") | (non_matches["decision"] != "")
    entries, matches, non_matches = entries[is_listed], matches[is_listed], non_matches[is_listed]

    authors = assignment.authors.iloc[entries["author"]]
    decisions = {
        "spelling": assignment.spellings["spelling"].iloc[entries["spelling"]],
        "author_id": authors["author_id"],
        "name": authors["name"],
        "decision": _join_texts(matches["decision"], non_matches["decision"], ", "),
        "reason": _join_texts(matches["reason"], non_matches["reason"], " | "),
        "nearest_id": non_matches["nearest_id"],
        "margin": np.fmin(matches["score"], -non_matches["score"]).round(1),
    }
    mask = is_listed.to_numpy()[entry_ids]
    rows = (is_listed.cumsum() - 1).to_numpy()[entry_ids[mask]]
    summary = _summarize_mentions(
        mention_ids[mask], rows, len(entries), assignment, mentions, papers
    )
    return pa.table({name: pa.array(column) for name, column in decisions.items()} | summary)


def _explain_matches(
    entries: pd.DataFrame, assignment: Assignment, pairs: pd.DataFrame
) -> pd.DataFrame:
    """Return the decision, reason and score that link each spelling to its author."""
    pairs = pairs[pairs["form_a"] != pairs["form_b"]]
    pairs = pairs.assign(reason=_list_reasons(pairs), author=assignment.author_rows[pairs["b"]])
    pairs = pd.concat([pairs.rename(columns={form: "form"}) for form in ("form_b", "form_a")])
    scored = _find_first_pairs(entries, pairs, ["author", "form"])
    main_spellings = assignment.authors["main_spelling"].to_numpy()
    is_main = entries["spelling"] == main_spellings[entries["author"]]
    main_forms = entries["form"].where(is_main).groupby(entries["author"]).transform("max")
    has_variants = entries["author"].duplicated(keep=False)
    unscored = {
        "thesaurus": entries["is_overridden"] & (~is_main | ~has_variants),
        "": is_main,
        "differs in accents, case or punctuation": entries["form"] == main_forms,
        "same ID": scored["reason"].isna(),
    }
    reasons = np.select(list(unscored.values()), list(unscored), scored["reason"].to_numpy(object))
    decisions = np.select([reasons != "", has_variants], ["joined", "main spelling"], "")
    scores = scored["score"].mask(np.logical_or.reduce(list(unscored.values())))
    return pd.DataFrame({"decision": decisions, "reason": reasons, "score": scores})


def _explain_non_matches(
    entries: pd.DataFrame, assignment: Assignment, pairs: pd.DataFrame
) -> pd.DataFrame:
    """Return the decision, reason and score that separate each author from the nearest other."""
    pairs = pairs.assign(reason=_list_reasons(pairs))
    a, b = assignment.author_rows[pairs["a"]], assignment.author_rows[pairs["b"]]
    pairs = pd.concat([pairs.assign(author=a, other=b), pairs.assign(author=b, other=a)])
    pairs = pairs[(pairs["author"] != pairs["other"]) & (pairs["other"] != NO_AUTHOR)]
    nearest = _find_first_pairs(entries, sort_by_score(pairs), ["author"])
    is_first, is_overridden = ~entries.duplicated(["form", "author"]), entries["is_overridden"]
    is_split = is_first.groupby(entries["form"]).transform("sum") > 1
    is_split_by_user = is_split & is_overridden.groupby(entries["form"]).transform("any")
    is_near_miss = nearest["score"] > MIN_NEAR_MISS_SCORE
    is_scored = (is_split | is_near_miss) & nearest["score"].notna() & ~is_overridden
    reasons = np.select(
        [is_scored, is_split_by_user, is_split & entries["has_id"], is_split],
        [
            nearest["reason"].to_numpy(object),
            "thesaurus",
            "different IDs",
            "a shared byline or a contradicting spelling",
        ],
        "",
    )
    ids = assignment.authors["author_id"].to_numpy(object)
    return pd.DataFrame(
        {
            "decision": np.select([is_split, is_scored], ["split", "left apart"], ""),
            "reason": reasons,
            "nearest_id": np.where(is_scored, ids[nearest["other"].fillna(0).astype(int)], ""),
            "score": nearest["score"].where(is_scored),
        }
    )


def _list_reasons(pairs: pd.DataFrame) -> list[str]:
    field_weights = compute_field_weights(pairs)
    weights = np.column_stack(list(field_weights.values()))
    signs = np.sign(weights) * (np.abs(weights) >= MIN_REPORTED_WEIGHT)
    table = np.column_stack([pairs["score"] > 0, pairs["difference"], signs]).astype(int)
    keys = list(map(tuple, table.tolist()))
    reasons = {
        key: _format_reason(bool(key[0]), key[1], dict(zip(field_weights, key[2:], strict=True)))
        for key in set(keys)
    }
    return [reasons[key] for key in keys]


def _format_reason(is_match: bool, difference: int, signs: dict[str, int]) -> str:
    """Describe a decision by its name `difference` and the `signs` of its field weights.

    >>> _format_reason(True, Difference.INITIALS, {"co-authors": 1, "venues": 1, "years": -1})
    'differs in initials; similar co-authors, venues'
    >>> _format_reason(False, 0, {"co-authors": 0, "venues": 1, "affiliations": -1})
    'common name; different affiliations; only similar venues'
    """
    labels = ", ".join(DIFFERENCE_LABELS[flag] for flag in Difference(difference))
    similar = ", ".join(field for field, sign in signs.items() if sign > 0)
    different = ", ".join(field for field, sign in signs.items() if sign < 0)
    clauses = [f"differs in {labels}" if labels else "common name"]
    if is_match:
        clauses.append(f"similar {similar}" if similar else "uncommon name")
    else:
        clauses += [f"different {different}"] if different else []
        clauses.append(f"only similar {similar}" if similar else "nothing in common")
    return "; ".join(clauses)


def _find_first_pairs(entries: pd.DataFrame, pairs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return entries[keys].merge(pairs.drop_duplicates(keys), how="left", on=keys)


def _join_texts(first: pd.Series, second: pd.Series, separator: str) -> list[str]:
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    return [separator.join(dict.fromkeys(filter(None, pair))) for pair in pairs]


def _summarize_mentions(
    mention_ids: np.ndarray,
    rows: np.ndarray,
    row_count: int,
    assignment: Assignment,
    mentions: pa.Table,
    papers: pa.Table,
) -> dict[str, pa.Array]:
    """Return the descriptive columns, where `mention_ids[i]` belongs to table row `rows[i]`."""
    paper_rows = assignment.paper_rows[mention_ids]
    years = pd.Series(papers["year"].to_numpy().astype(float)[paper_rows]).groupby(rows)
    # Mentions are sorted by paper, so the authors of a paper are contiguous.
    paper_codes = pd.factorize(assignment.paper_rows)[0]
    starts = np.searchsorted(paper_codes, paper_codes[mention_ids])
    lengths = np.minimum(np.bincount(paper_codes)[paper_codes[mention_ids]], MAX_COAUTHORS)
    segment_ids, coauthor_mentions = expand_ranges(starts, lengths)
    coauthors = assignment.author_rows[coauthor_mentions]
    mask = (coauthors != assignment.author_rows[mention_ids][segment_ids]) & (
        coauthors != NO_AUTHOR
    )
    names = pa.array(assignment.authors["name"], pa.string())
    lists = mentions["affiliations"].take(mention_ids).combine_chunks()
    affiliations = rank_texts(rows[lists.value_parent_indices()], lists.flatten(), row_count, 1)
    paper_ids = mentions["paper_id"].take(mention_ids)
    return {
        "papers": pa.array(pd.Series(paper_rows).groupby(rows).nunique()),
        "first_year": pa.array(years.min()),
        "last_year": pa.array(years.max()),
        "coauthors": rank_codes(
            rows[segment_ids[mask]], coauthors[mask], names, row_count, MAX_LISTED_COAUTHORS
        ),
        "affiliation": pc.binary_join(affiliations, ""),
        "paper_ids": rank_texts(rows, paper_ids, row_count, MAX_LISTED_PAPERS),
    }
