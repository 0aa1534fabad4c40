"""Detection on resampled papers (replicates), and the stability of communities across them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia._utils.parallel import open_pool
from collegia._utils.progress import Progress
from collegia._utils.seeds import derive_seed
from collegia._utils.sparse import count_row_entries, filter_entries
from collegia.communities.cover import (
    Covers,
    concatenate_frames,
    concatenate_methods,
    tabulate_cover,
)
from collegia.communities.overlaps import compute_max_jaccard
from collegia.communities.summary import build_member_table
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix

FOLD_COUNT = 5

Detector = Callable[[csr_array, int], Covers]  # takes an adjacency matrix and a seed


def resample_papers(bylines: Bylines, seed: int, replicates: int) -> Iterator[Bylines]:
    """Yield the bylines of each replicate, by repeated `FOLD_COUNT`-fold splitting.

    Each replicate omits one fold. A paper's fold depends only on its ID, `seed` and the repetition,
    so periods that share a paper omit it from the same replicates.
    """
    paper_ids = bylines.papers.to_numpy(object)
    for index in range(replicates):
        repetition, fold = divmod(index, FOLD_COUNT)
        if not fold:
            key = f"{derive_seed(seed, 'folds', repetition):016}"
            folds = pd.util.hash_array(paper_ids, hash_key=key, categorize=False) % FOLD_COUNT
        yield bylines.filter_papers(folds != fold)


def detect_in_replicates(
    bylines: Bylines,
    detector: Detector,
    *,
    counting: str,
    seed: int,
    replicates: int,
    cores: int = 1,
) -> list[Covers]:
    """Return the covers that `detector` finds in each replicate of `resample_papers`."""
    tasks = (
        partial(_run_detector, detector, sample.matrix, counting, derive_seed(seed, "replicate", i))
        for i, sample in enumerate(resample_papers(bylines, seed, replicates))
    )
    progress = Progress("Finding communities in resampled papers", replicates)
    replicate_covers = []
    with open_pool(cores) as run_tasks:
        for covers in run_tasks(tasks):
            replicate_covers.append(covers)
            progress.advance()
    return replicate_covers


def _run_detector(detector: Detector, incidence: csr_array, counting: str, seed: int) -> Covers:
    return detector(build_coauthorship_matrix(incidence, counting), seed)


def build_replicate_table(
    replicate_covers: Sequence[Covers], author_ids: pd.Index, start: int = 1
) -> pd.DataFrame:
    """Return the memberships, sorted by replicate (from `start`), method, community and author."""
    frames = [
        tabulate_cover(cover, author_ids).assign(replicate=number, method=method)
        for number, covers in enumerate(replicate_covers, start)
        for method, cover in sorted(covers.items())
    ]
    return concatenate_frames(frames)


def score_replicates(
    replicate_covers: Sequence[Covers], bylines: Bylines, *, counting: str, seed: int
) -> pd.DataFrame:
    """Return the replicate table with the published `ff` and `salient` in each replicate."""
    samples = resample_papers(bylines, seed, len(replicate_covers))
    frames = []
    for number, (covers, sample) in enumerate(zip(replicate_covers, samples, strict=True), 1):
        adjacency = build_coauthorship_matrix(sample.matrix, counting)
        sorted_covers = dict(sorted(covers.items()))
        members = build_member_table(sorted_covers, adjacency, bylines.authors, published=True)
        frames.append(members.assign(replicate=number))
    return concatenate_frames(frames)


def list_replicate_numbers(
    replicate_covers: Sequence[Covers], methods: Iterable[str]
) -> dict[str, list[int]]:
    """Return the numbers of the replicates in which each of `methods` was computed."""
    return {
        method: [number for number, covers in enumerate(replicate_covers, 1) if method in covers]
        for method in methods
    }


def compute_stability(
    covers: Covers, replicate_covers: Sequence[Covers], bylines: Bylines, seed: int
) -> pd.DataFrame:
    """Compute each community's mean, over the replicates, of its maximum Jaccard similarity.

    Only members with a co-author in the replicate count. With fewer than two, the similarity is 0,
    so a community that depends on one paper scores at most 0.8.

    Parameters
    ----------
    covers
        The covers of the whole period.
    replicate_covers
        The result of `detect_in_replicates` for `bylines` and `seed`.

    Returns
    -------
    pandas.DataFrame
        The columns `method`, `community` and `stability`. Methods without replicates have no rows.

    References
    ----------
    Hennig (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data
    Analysis 52, 258-271.
    """
    samples = resample_papers(bylines, seed, len(replicate_covers))
    author_masks = [sample.mask_linked_authors() for sample in samples]
    frames = {}
    for method, cover in covers.items():
        similarities = []
        for replicate, author_mask in zip(replicate_covers, author_masks, strict=True):
            if method in replicate:
                remaining = filter_entries(cover, author_mask[cover.indices])
                jaccard = compute_max_jaccard(remaining, replicate[method])
                similarities.append(jaccard * (count_row_entries(remaining) >= 2))
        if similarities:
            ids, stability = np.arange(cover.shape[0]) + 1, np.mean(similarities, axis=0)
            frames[method] = pd.DataFrame({"community": ids, "stability": stability})
    return concatenate_methods(frames)
