"""Small corpora of bylines, and conversions between covers and sets."""

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia.communities.detection import Detection
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix
from collegia.tables.graphs import EDGES, NODES

DETECTION = Detection(seed=0, trials=3, ks=(3, 4, 5), rule="standard", effort=20)


def build_authorships(teams):
    """A team is a list of names, or a string of one-letter names."""
    rows = [(f"p{paper:04}", author) for paper, team in enumerate(teams) for author in team]
    return pd.DataFrame(rows, columns=["paper_id", "author_id"]).astype(str)


def build_graph(teams, counting="full"):
    bylines = Bylines.from_frame(build_authorships(teams))
    return bylines, build_coauthorship_matrix(bylines.matrix, counting)


def generate_random_teams(seed, papers=60, authors=50, max_size=6):
    random = np.random.default_rng(seed)
    names = [f"a{number:03}" for number in range(authors)]
    sizes = random.integers(1, max_size + 1, papers)
    return [random.choice(names, size, replace=False).tolist() for size in sizes]


def generate_planted_teams(groups=4, size=10, papers=40):
    """Return the teams, and the groups that they are drawn from. One paper links each pair."""
    planted = [[f"g{group}-{member:03}" for member in range(size)] for group in range(groups)]
    random = np.random.default_rng(0)
    teams = [random.choice(g, 4, replace=False).tolist() for g in planted for _ in range(papers)]
    teams += [[planted[group - 1][0], planted[group][1]] for group in range(groups)]
    return teams, set(map(frozenset, planted))


def as_sets(cover, authors=None):
    rows = [row.nonzero()[0] for row in cover.toarray()]
    return [frozenset((row if authors is None else authors[row]).tolist()) for row in rows]


def build_cover_from_sets(groups, authors):
    mask = [[author in set(group) for author in authors] for group in groups]
    return csr_array(np.array(mask, np.int32).reshape(len(mask), len(authors)))


def read_graph(store):
    graph = nx.from_pandas_edgelist(store.read_frame(EDGES), edge_attr="weight")
    graph.add_nodes_from(store.read_frame(NODES)["author_id"])
    return graph


def group_members(members):
    return [set(author_ids) for _, author_ids in members.groupby("community")["author_id"]]
