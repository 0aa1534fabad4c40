import pandas as pd
import pytest

from benchmarks import identity_data
from collegia.disambiguation.authors import disambiguate_authors


def score_corpus(corpus):
    tables = disambiguate_authors(corpus.mentions, corpus.papers)
    return corpus.compute_score(tables.authorships["author_id"].to_pandas())


def test_metrics_on_a_small_example():
    rows = pd.DataFrame({"name": "n", "person": list("aaab"), "predicted": list("xxyy")})
    assert identity_data.compute_mean_pairwise_f1(rows) == pytest.approx(2 * 1 / (3 + 2))
    assert identity_data.compute_main_cluster_share(rows) == 3 / 4
    assert identity_data.compute_b_cubed_f1(rows) == pytest.approx(2 / (4 / 3 + 3 / 2))


def test_namesakes_are_separated(real_data):
    assert score_corpus(identity_data.load_namesakes(real_data)) >= 0.78


def test_acl_variants_are_merged(real_data):
    assert score_corpus(identity_data.load_acl_variants(real_data)) >= 0.95


@pytest.mark.parametrize("initials", [False, True])
def test_hidden_scopus_ids_are_recovered(formats_directory, initials):
    exports = formats_directory / "scopus-csv"
    assert (
        score_corpus(identity_data.load_with_hidden_ids(exports, "scopus:", initials=initials))
        >= 0.97
    )
