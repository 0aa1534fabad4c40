import numpy as np
import pyarrow as pa
import pytest

from collegia.errors import UserError
from collegia.names.lookup import AuthorIndex

NAMES = ["Wang, Wei", "Wei, Wang", "Lee, Ann", "Lee, A.", "Lee, Amy"]


@pytest.fixture
def index():
    spellings = [[name] for name in NAMES]
    authors = pa.table({"author_id": list("abcde"), "name": NAMES, "spellings": spellings})
    return AuthorIndex(authors, np.arange(1, 6), "Title {}".format)


def test_the_parsed_name_order_breaks_a_tie(index):
    assert index.find_matches("Wei Wang") == [0, 1]
    assert index.resolve_author("Wei Wang") == 0


def test_all_matches_include_initials_unless_the_text_is_an_id(index):
    assert index.find_matches("Ann Lee") == index.find_all_matches("c") == [2]
    assert index.find_all_matches("Ann Lee") == [2, 3]


@pytest.mark.parametrize("text", ["", " ", "?", "orcid:", "Okafor, Ngozi"])
def test_unknown_text_has_no_match(index, text):
    assert index.find_all_matches(text) == index.find_best_matches(text) == []


def test_errors_list_matches_by_paper_count_or_suggest_similar_names(index):
    with pytest.raises(UserError, match=r"3 people.*\n  e  Lee, Amy \(5 papers: Title 4\)"):
        index.resolve_author("Lee")
    with pytest.raises(UserError, match=r"Did you mean:\n  c  Lee, Ann \(3 papers: Title 2\)"):
        index.resolve_author("Leee, Ann")
