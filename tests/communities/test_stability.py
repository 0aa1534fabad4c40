import numpy as np
import pandas as pd
import pytest

from collegia._utils.sparse import count_row_entries
from collegia.communities.stability import (
    build_replicate_table,
    compute_stability,
    detect_in_replicates,
    resample_papers,
)
from tests.teams import (
    DETECTION,
    as_sets,
    build_graph,
    generate_planted_teams,
    generate_random_teams,
)


def detect_replicates(bylines, count=10, cores=1):
    options = {"counting": "full", "seed": 0, "replicates": count, "cores": cores}
    return detect_in_replicates(bylines, DETECTION.detect_in_replicate, **options)


def mask_omitted_papers(teams):
    samples = resample_papers(build_graph(teams)[0], 0, 10)
    return np.array([count_row_entries(sample.matrix) == 0 for sample in samples])


def test_each_repetition_omits_each_paper_once_independently_of_other_papers():
    teams = generate_random_teams(0)
    omitted = mask_omitted_papers(teams)
    assert (omitted.reshape(2, 5, -1).sum(axis=1) == 1).all()
    assert (omitted[:5] != omitted[5:]).any()
    assert (mask_omitted_papers(teams[:20]) == omitted[:, :20]).all()


def test_planted_groups_are_stable_and_a_single_byline_is_less_so():
    bylines, adjacency = build_graph([*generate_planted_teams()[0], "xyz"])
    covers = DETECTION.detect_communities(adjacency).covers
    table = compute_stability(covers, detect_replicates(bylines), bylines, 0)
    stability = table.loc[table["method"] == "infomap", "stability"].tolist()
    assert stability == pytest.approx([1, 1, 1, 1, 0.8])


def test_stability_equals_its_definition_and_noise_is_unstable():
    bylines, adjacency = build_graph(generate_random_teams(1, 120, 150, 4))
    covers = DETECTION.detect_communities(adjacency).covers
    replicate_covers = detect_replicates(bylines, 5)
    table = compute_stability(covers, replicate_covers, bylines, 0).set_index("method")["stability"]
    samples = resample_papers(bylines, 0, 5)
    linked_authors = [set(np.flatnonzero(sample.mask_linked_authors())) for sample in samples]
    for method in ("infomap", "k3"):
        expected = np.zeros(covers[method].shape[0])
        for replicate, linked in zip(replicate_covers, linked_authors, strict=True):
            others = as_sets(replicate[method])
            for row, group in enumerate(as_sets(covers[method])):
                if len(remaining := group & linked) >= 2:
                    expected[row] += max(len(remaining & o) / len(remaining | o) for o in others)
        assert table[method].tolist() == pytest.approx((expected / 5).tolist())
    assert table["infomap"].mean() < 0.8


def test_replicates_that_lack_a_method_do_not_lower_its_stability():
    bylines, adjacency = build_graph(generate_planted_teams()[0])
    covers = DETECTION.detect_communities(adjacency).covers
    replicate_covers = detect_replicates(bylines, 5)
    del replicate_covers[0]["k3"]
    table = compute_stability(covers, replicate_covers, bylines, 0)
    assert table.loc[table["method"] == "k3", "stability"].tolist() == [1] * 4
    assert compute_stability(covers, [], bylines, 0).empty


def test_the_table_is_sorted_and_identical_on_two_cores():
    bylines, _ = build_graph(generate_random_teams(2))
    serial, parallel = (
        build_replicate_table(detect_replicates(bylines, 5, n), bylines.authors) for n in (1, 2)
    )
    pd.testing.assert_frame_equal(serial, parallel)
    assert serial.sort_values(["replicate", "method", "community", "author_id"]).equals(serial)
