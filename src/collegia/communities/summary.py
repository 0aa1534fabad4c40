"""The tables that describe communities: members, papers, and the flags `lasting` and `giant`."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia._utils.sparse import count_column_entries, count_row_entries, get_entry_rows
from collegia.communities.cover import Covers, concatenate_methods, tabulate_cover
from collegia.communities.fmax import score_members
from collegia.communities.overlaps import find_majority_overlaps
from collegia.graphs.coauthorship import Bylines

MIN_GIANT_SIZE = 100
MIN_GIANT_SHARE = 0.25  # of the non-isolated authors
MIN_GIANT_RATIO = 4  # to the size of the second largest community


def build_member_table(
    covers: Covers, adjacency: csr_array, author_ids: pd.Index, *, published: bool = False
) -> pd.DataFrame:
    """Return a row for each membership. `published` is passed to `score_members`."""
    frames = {}
    for method, cover in covers.items():
        ff, salient = score_members(cover, adjacency, published=published)
        frames[method] = tabulate_cover(cover, author_ids).assign(
            ff=ff.data, salient=salient, overlapping=count_column_entries(cover)[cover.indices] > 1
        )
    return concatenate_methods(frames)


def summarize_communities(covers: Covers, bylines: Bylines) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table with a row for each community, and one with a row for each of its papers.

    A paper belongs to a community if at least two of its authors are members, and they are a
    majority of its authors or of the community.
    """
    summaries, papers = {}, {}
    for method, cover in covers.items():
        overlaps = find_majority_overlaps(cover, bylines.matrix)
        sizes = count_row_entries(cover)
        lasting = _mask_lasting(sizes, overlaps)
        summaries[method] = pd.DataFrame(
            {
                "community": np.arange(len(sizes)) + 1,
                "size": sizes,
                "papers": count_row_entries(overlaps),
                "giant": mask_giants(cover, covers["infomap"]) & lasting,
                "lasting": lasting,
            }
        )
        paper_ids = bylines.papers.take(overlaps.indices)
        papers[method] = pd.DataFrame(
            {"community": get_entry_rows(overlaps) + 1, "paper_id": paper_ids}
        )
    return concatenate_methods(summaries), concatenate_methods(papers)


def _mask_lasting(sizes: np.ndarray, overlaps: csr_array) -> np.ndarray:
    """Return a mask of the communities with at least two papers in `overlaps`.

    If one paper has every member as an author, only papers by a majority of the members count.
    """
    rows = get_entry_rows(overlaps)
    complete_counts = np.bincount(rows[overlaps.data == sizes[rows]], minlength=len(sizes))
    majority_counts = np.bincount(rows[2 * overlaps.data > sizes[rows]], minlength=len(sizes))
    return np.where(complete_counts > 0, majority_counts, count_row_entries(overlaps)) >= 2


def mask_giants(cover: csr_array, modules: csr_array) -> np.ndarray:
    """Return a mask of the communities that span a field, given Infomap's cover `modules`.

    A giant has at least `MIN_GIANT_SIZE` members, exceeds the next community by `MIN_GIANT_RATIO`
    and contains a majority of the non-isolated authors. If no module contains half of its members,
    either `MIN_GIANT_RATIO` or `MIN_GIANT_SHARE` suffices.
    """
    sizes, author_count = count_row_entries(cover), modules.nnz
    large = np.flatnonzero(sizes >= MIN_GIANT_SIZE)
    is_mixed = np.zeros(len(sizes), bool)
    if len(large):
        is_mixed[large] = 2 * (cover[large] @ modules.T).max(axis=1).toarray() < sizes[large]
    second_size = np.sort(sizes)[-2] if len(sizes) > 1 else 0
    is_dominant = (sizes >= MIN_GIANT_RATIO * second_size) & (sizes >= MIN_GIANT_SIZE)
    is_oversized = is_dominant | (sizes >= MIN_GIANT_SHARE * author_count)
    return (is_dominant & (2 * sizes > author_count)) | (is_oversized & is_mixed)
