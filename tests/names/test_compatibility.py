from itertools import combinations, permutations, product

import pytest

from collegia.disambiguation.blocking import find_variant_pairs
from collegia.names.compatibility import (
    are_given_names_compatible,
    compare_forms,
    compare_given_names,
)
from collegia.names.normalization import normalize_name

FAMILIES = [
    "Müller",
    "Mueller",
    "García",
    "García Ruiz",
    "Ruiz",
    "Wang",
    "Park",
    "Hofmann",
    "Hoffmann",
]
GIVEN = ["", "J.", "J. W.", "W.", "John", "John W.", "William", "Bill", "Greg", "Gregory", "Jun",
         "Jun Wei", "Jun W.", "Wang"]  # fmt: skip
FORMS = sorted({normalize_name(family, given) for family, given in product(FAMILIES, GIVEN)})


def test_blocking_misses_only_pairs_that_match_by_a_middle_initial():
    compared = {
        (a, b): compare_forms(FORMS[a], FORMS[b]) for a, b in combinations(range(len(FORMS)), 2)
    }
    expected = {pair: flags for pair, flags in compared.items() if flags is not None}
    assert len(expected) > 100
    actual = find_variant_pairs(FORMS)
    assert actual.items() <= expected.items()
    for pair in expected.keys() - actual.keys():
        assert any(FORMS[index].given[1:] == ("w",) for index in pair), "not by a middle initial"


def test_differences_are_symmetric():
    assert all(compare_forms(a, b) == compare_forms(b, a) for a, b in combinations(FORMS, 2))


@pytest.mark.parametrize(
    ("a", "b", "agreement", "is_compatible"),
    [
        ("xiao ming", "xiaoming", "IDENTICAL", False),
        ("ann m", "ann", "FIRST_NAME", True),
        ("ann m", "a m", "FIRST_NAME", True),
        ("ann m", "a b", "PREFIX", False),
        ("raj", "rajaraman", "PREFIX", False),
        ("ann", "bo", "NONE", False),
        ("ann", "", "NONE", True),
    ],
)
def test_given_names_are_compared_symmetrically(a, b, agreement, is_compatible):
    for pair in permutations([tuple(a.split()), tuple(b.split())]):
        assert compare_given_names(*pair).name == agreement
        assert are_given_names_compatible(*pair) == is_compatible
