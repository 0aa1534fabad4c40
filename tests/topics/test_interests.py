"""The NIPS study's worked examples, and a reference implementation on random communities."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia.topics.interests import find_interests, rank_collaboration_topics


def compute_topic_rows(interests, edges, communities):
    """`interests` maps authors to topic probabilities. Return the rows of both tables."""
    matrix = np.zeros((len(interests), 100))
    for row, topics in enumerate(interests.values()):
        matrix[row, np.array(list(topics), int) - 1] = list(topics.values())
    endpoints = dict(zip(("source", "target"), map(list, zip(*edges, strict=True)), strict=True))
    members = [
        {"method": "k3", "community": number, "author_id": author}
        for number, authors in enumerate(communities, 1)
        for author in authors
    ]
    authors = pa.chunked_array([list(interests)])
    tables = rank_collaboration_topics(
        authors, csr_array(matrix), pa.table(endpoints), pa.Table.from_pylist(members)
    )
    return [table.to_pylist() for table in tables]


def test_the_example_of_section_3_4():
    topic_sets = {
        "1": [1, 2, *range(10, 18)],
        "2": [1, 2, 3, 4, *range(18, 24)],
        "3": [1, 4, 5, *range(24, 31)],
        "4": [3, 4, 5, *range(31, 38)],
    }
    interests = {author: dict.fromkeys(topics, 0.1) for author, topics in topic_sets.items()}
    _, rows = compute_topic_rows(interests, ["12", "13", "23", "24", "34"], ["1234"])
    assert [(row["topic"], row["frequency"]) for row in rows] == [
        *((1, 3), (4, 3)),
        *((2, 1), (3, 1), (5, 1)),
    ]


def test_table_7_follows_from_table_6():
    vapnik = {77: 0.26370, 97: 0.09446, 44: 0.06308, 98: 0.05889, 43: 0.05638}
    vapnik |= {42: 0.04341, 52: 0.03902, 70: 0.03525, 21: 0.02877, 92: 0.02667}
    smola = {77: 0.33208, 98: 0.10307, 44: 0.08248, 97: 0.05777, 52: 0.05617}
    smola |= {43: 0.05022, 59: 0.03558, 90: 0.02437, 42: 0.02414, 12: 0.01682}
    rows, _ = compute_topic_rows({"s": smola, "v": vapnik}, ["sv"], ["sv"])
    assert [(row["topic"], row["probability"]) for row in rows] == [
        *((77, 0.26370), (44, 0.06308), (98, 0.05889), (97, 0.05777)),
        *((43, 0.05022), (52, 0.03902), (42, 0.02414)),
    ]
    assert [row["rank"] for row in rows] == [1, 2, 3, 4, 5, 6, 7]


def test_overlapping_communities_match_a_reference_implementation():
    rng, authors = np.random.default_rng(0), list("abcdefghijklmnopqrstuvwxyz")
    interests = {
        author: {int(topic): rng.random() for topic in rng.choice(12, 4) + 1}
        for author in authors[:-2]
    }
    edges = [pair for pair in combinations(authors, 2) if rng.random() < 0.3]
    communities = [set(rng.choice(authors, 12).tolist()) for _ in range(6)]
    expected = []
    for number, members in enumerate(communities, 1):
        values = defaultdict(list)
        for a, b in filter((members & set(interests)).issuperset, edges):
            for topic in interests[a].keys() & interests[b].keys():
                values[topic].append(min(interests[a][topic], interests[b][topic]))
        ranking = sorted(
            values, key=lambda topic: (-len(values[topic]), -min(values[topic]), topic)
        )
        expected += [
            (number, n, t, len(values[t]), min(values[t])) for n, t in enumerate(ranking, 1)
        ]
    _, rows = compute_topic_rows(interests, edges, communities)
    keys = "community", "rank", "topic", "frequency", "probability"
    assert [tuple(map(row.get, keys)) for row in rows] == expected


def test_a_topic_at_the_prior_is_an_interest_only_as_published():
    counts = csr_array(np.pad([[5.0, 2, 0.01]], ((0, 1), (0, 27))))
    assert find_interests(counts, 0.5).nonzero()[1].tolist() == [0, 1]
    assert find_interests(counts, 0.5, published=True).nonzero()[1].tolist() == list(range(10))
