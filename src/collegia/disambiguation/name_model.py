"""The name model: the forms in a corpus, their variants, and the frequency of each.

The frequency of a family or given name is smoothed towards a prior:

    (count - 1 + PRIOR_WEIGHT * prior) / (total + PRIOR_WEIGHT)

where `count` is the number of distinct names with that word, `total` the sum of all counts, and
`prior` the approximate worldwide frequency, from `name_model_files/`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from collegia._utils.sparse import count_row_entries, make_binary
from collegia.names.compatibility import OMISSIONS, Difference
from collegia.names.normalization import NameForm, Words, normalize_name, normalize_words
from collegia.names.tokens import is_pinyin, is_single_letter, is_syllable

# The pseudocount of the prior, in names.
PRIOR_WEIGHT = 10_000
DEFAULT_FAMILY_PRIOR = 1e-5
DEFAULT_GIVEN_PRIOR = 5e-5
DEFAULT_PINYIN_PRIOR = 1.5e-4
INITIAL_FREQUENCY = 0.06
MIDDLE_NAME_FREQUENCY = 0.15
# Given names are not independent of family names: they co-occur within a language.
SAME_LANGUAGE_LIFT = 4.0


@dataclass(frozen=True)
class NameModel:
    """Statistics of the name forms in a corpus. Arrays are indexed by form, except `form_ids`."""

    forms: list[NameForm]
    # The index in `forms` of each mention.
    form_ids: np.ndarray
    # The factorized `NameForm.block_key`.
    block_ids: np.ndarray
    # The probability that a random person's name can be written in this form.
    frequencies: np.ndarray
    # Forms x forms: 1 + the `Difference` between two variants, and 1 on the diagonal.
    variants: sparse.csr_array
    # The odds that a form ("Li, X.") does not abbreviate its most frequent expansion ("Li, Xin").
    ambiguity_odds: np.ndarray

    @classmethod
    def from_forms(
        cls,
        forms: list[NameForm],
        form_ids: np.ndarray,
        is_undivided: np.ndarray,
        variant_pairs: Mapping[tuple[int, int], Difference],
    ) -> NameModel:
        """Build the model. `is_undivided` marks the mentions whose name order was inferred."""
        is_inferred = np.bincount(form_ids, is_undivided, len(forms)) > 0
        a, b = np.array(list(variant_pairs), np.int64).reshape(-1, 2).T
        differences = np.array(list(variant_pairs.values()), np.int64)
        # If both sources marked the family name, a different order usually means a different name.
        is_exchanged = (differences == Difference.NAME_ORDER) & ~is_inferred[a] & ~is_inferred[b]
        is_exchanged[is_exchanged] = [
            _are_both_orders_plausible(forms[i], forms[j])
            for i, j in zip(a[is_exchanged], b[is_exchanged], strict=True)
        ]
        differences[is_exchanged] = Difference.EXCHANGED_NAMES
        upper = sparse.csr_array((differences + 1, (a, b)), shape=(len(forms), len(forms)))
        variants = upper + upper.T + sparse.eye_array(len(forms), dtype=np.int64, format="csr")
        variants.sum_duplicates()
        return cls(
            forms=forms,
            form_ids=form_ids,
            block_ids=pd.factorize(pd.Series([form.block_key for form in forms]))[0],
            frequencies=estimate_name_frequencies(forms),
            variants=variants,
            ambiguity_odds=_compute_ambiguity_odds(forms, np.bincount(form_ids), variants),
        )

    @property
    def expected_namesakes(self) -> np.ndarray:
        """The expected number of other people in the corpus with each form."""
        return len(self.forms) * self.frequencies + self.ambiguity_odds


def factorize_forms(names: pd.DataFrame) -> tuple[list[NameForm], np.ndarray]:
    """Return the sorted distinct forms of the parsed `names`, and each row's index among them."""
    columns = ["family", "given", "suffix"]
    name_ids = names.groupby(columns, sort=False).ngroup().to_numpy()
    distinct = names[columns].drop_duplicates()
    name_forms = list(map(normalize_name, *(distinct[c].tolist() for c in columns), strict=True))
    name_forms = _detach_particles(name_forms, distinct["family"].tolist())
    forms = sorted(set(name_forms))
    form_ids = {form: index for index, form in enumerate(forms)}
    return forms, np.array([form_ids[form] for form in name_forms], np.int64)[name_ids]


def estimate_name_frequencies(forms: Sequence[NameForm]) -> np.ndarray:
    """Return P(family name) * P(first name) * MIDDLE_NAME_FREQUENCY ** (further words) by form."""
    names = {(form.family[-1], form.given[0] if form.given else "") for form in forms}
    family_counts = Counter(family for family, _ in names)
    given_counts = Counter(given for _, given in names if not is_single_letter(given))
    p_family = _smooth_counts(family_counts, _read_priors("family"), DEFAULT_FAMILY_PRIOR)
    p_given = _smooth_counts(given_counts, _read_priors("given"), DEFAULT_GIVEN_PRIOR)

    def estimate_frequency(form: NameForm) -> float:
        first = form.given[0] if form.given else ""
        p_first = (
            INITIAL_FREQUENCY if is_single_letter(first) else SAME_LANGUAGE_LIFT * p_given[first]
        )
        further_word_count = min(max(len(form.words) - 2, 0), 3)
        return p_family[form.family[-1]] * p_first * MIDDLE_NAME_FREQUENCY**further_word_count

    return np.array([estimate_frequency(form) for form in forms])


def _smooth_counts(
    counts: Counter[str], priors: dict[str, float], default_prior: float
) -> dict[str, float]:
    total = counts.total() + PRIOR_WEIGHT
    frequencies = {}
    for word, count in counts.items():
        prior = priors.get(word) or (DEFAULT_PINYIN_PRIOR if is_pinyin(word) else default_prior)
        frequencies[word] = (count - 1 + PRIOR_WEIGHT * prior) / total
    return frequencies


def _read_priors(name_part: str) -> dict[str, float]:
    text = (Path(__file__).with_name("name_model_files") / f"{name_part}.txt").read_text("utf-8")
    lines = (line.split() for line in reversed(text.splitlines()) if not line.startswith("#"))
    return {word: float(prior) for prior, *words in lines for word in words}


def _detach_particles(forms: list[NameForm], family_names: list[str]) -> list[NameForm]:
    """Treat "Vandervaart" as "van der Vaart" if both occur with the same first initial."""
    replacements: dict[tuple[Words, str], Words] = {
        (("".join(words),), form.initial): form.family
        for form, words in sorted(
            (form, words)
            for form, words in zip(forms, map(normalize_words, family_names), strict=True)
            if len(words) > len(form.family)
        )
    }
    return [
        form._replace(family=family)
        if (family := replacements.get((form.family, form.initial)))
        else form
        for form in forms
    ]


def _are_both_orders_plausible(a: NameForm, b: NameForm) -> bool:
    """A Chinese family name has one syllable, so "Xiaoming, Wang" is a data error."""
    short, long = sorted((a.family[-1], b.family[-1]), key=len)
    return not (is_syllable(short) and is_pinyin(long) and not is_syllable(long))


def _compute_ambiguity_odds(
    forms: list[NameForm], mention_counts: np.ndarray, variants: sparse.csr_array
) -> np.ndarray:
    """Return (other expansions) / (largest compatible set of expansions), counted in mentions."""
    specificity = np.zeros(len(forms), int)
    varied_ids = np.flatnonzero(count_row_entries(variants) > 1)
    specificity[varied_ids] = [_measure_specificity(forms[index]) for index in varied_ids]
    pairs = variants.tocoo()
    is_omission = (pairs.data - 1) & ~OMISSIONS.value == 0
    is_expansion = (specificity[pairs.col] > specificity[pairs.row]) & is_omission
    rows, columns = pairs.row[is_expansion], pairs.col[is_expansion]
    is_maximal = np.bincount(rows, minlength=len(forms)) == 0
    rows, columns = rows[is_maximal[columns]], columns[is_maximal[columns]]
    expansions = sparse.csr_array((mention_counts[columns], (rows, columns)), shape=pairs.shape)
    majority = (expansions @ make_binary(variants)).multiply(expansions > 0).max(axis=1).toarray()
    return (expansions.sum(axis=1) - majority) / np.maximum(majority, 1)


def _measure_specificity(form: NameForm) -> int:
    return sum(2 - is_single_letter(word) for word in form.words) + bool(form.suffix)
