"""Fitting the author-topic model: run a Gibbs chain, and average its late samples."""

import logging
import time

import numpy as np

from collegia._utils.progress import Progress
from collegia.topics.chain import Chain
from collegia.topics.checkpoint import Checkpoint, State
from collegia.topics.documents import Documents
from collegia.topics.model import Model
from collegia.topics.settings import Settings
from collegia.topics.weights import sparse, summed

logger = logging.getLogger(__name__)

MOST_SAMPLES = 30


def fit_author_topic(
    documents: Documents,
    settings: Settings,
    seed: int,
    threads: int = 1,
    checkpoint: Checkpoint | None = None,
) -> Model:
    """The result depends on neither the threads nor on whether the run was interrupted."""
    chain = Chain(documents, settings.count, seed, threads)
    samples = settings.late_sweeps(MOST_SAMPLES)
    most = int(documents.lengths.max()) * len(samples)
    sums: State = {
        "words": np.zeros(chain.n_wk.shape),
        "seats": np.zeros(
            (len(chain.parts.seats), settings.count), np.min_scalar_type(max(most, 256))
        ),
        "seconds": np.zeros(()),
    }
    data = documents.words, documents.lengths, documents.authors, documents.byline_sizes
    if checkpoint and (
        saved := checkpoint.resume((settings, seed, documents.vocabulary_size), *data)
    ):
        chain.assign(saved.pop("seat_of"), saved.pop("topic_of"))
        chain.sweeps = int(saved.pop("sweeps"))
        sums = saved
        logger.info("Carrying on from sweep %d", chain.sweeps)

    chain.compile()
    progress = Progress("Topic model sweeps", settings.sweeps)
    progress.advance(chain.sweeps)
    while chain.sweeps < settings.sweeps:
        started = time.perf_counter()
        chain.sweep(*settings.priors_after(chain.sweeps))
        if chain.sweeps in samples:
            sums["words"] += chain.n_wk
            chain.add_seat_counts(sums["seats"])
        sums["seconds"] += time.perf_counter() - started
        if checkpoint and checkpoint.is_due:
            place = {"seat_of": chain.seat_of, "topic_of": chain.topic_of}
            checkpoint.save({**sums, **place, "sweeps": np.array(chain.sweeps)})
        progress.advance()

    word_rows, original_seats = chain.parts.word_rows, chain.parts.original_seats
    del chain
    seat_counts = summed(sparse(sums.pop("seats")), original_seats, len(documents.authors))
    seat_counts.data /= len(samples)
    word_counts = sums["words"][word_rows, : settings.count] / len(samples)
    return Model(word_counts, seat_counts, float(sums["seconds"]))
