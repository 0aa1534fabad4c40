"""Work on many rows, a block at a time, on several threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from collegia._utils.progress import Progress


def map_row_blocks[Result](
    label: str,
    function: Callable[[np.ndarray], Result],
    rows: np.ndarray,
    block_size: int,
    threads: int,
) -> Iterable[Result]:
    """Yield `function` of each block of `rows`, in order."""
    blocks: Iterator[np.ndarray] = (
        rows[start : start + block_size] for start in range(0, len(rows), block_size)
    )
    progress = Progress(label, len(rows))
    with ThreadPoolExecutor(threads) as pool:
        for result in pool.map(function, blocks):
            progress.advance(min(block_size, len(rows) - progress.done))
            yield result
