"""Force-directed layout for graphs of up to a few hundred nodes."""

import numba
import numpy as np

from collegia.report.layout.spiral import compute_spiral_points

GRAVITY = 0.6  # Attraction to the origin, which keeps disconnected components in view.


def compute_force_layout(weights: np.ndarray, iteration_count: int) -> np.ndarray:
    """Compute a deterministic variant of the Fruchterman-Reingold layout.

    Two nodes at distance d repel with force 1/d, and attract with force d times their edge's
    weight. Each weight is divided by the geometric mean of its endpoints' strengths, so that hubs
    do not collapse the layout. The maximum step decreases to 0 over the iterations.

    Parameters
    ----------
    weights
        A dense, symmetric (n, n) adjacency matrix.
    iteration_count
        The number of times that each node is moved.

    Returns
    -------
    numpy.ndarray
        The (n, 2) positions, centred on the origin.

    References
    ----------
    Fruchterman and Reingold (1991). Graph drawing by force-directed placement. Software: Practice
    and Experience 21(11).
    """
    root_strengths = np.sqrt(weights.sum(axis=1)) + 1e-9
    positions = compute_spiral_points(np.arange(len(weights)))
    _apply_forces(
        positions, 12 * weights / np.outer(root_strengths, root_strengths), iteration_count
    )
    return positions - positions.mean(axis=0)


@numba.njit(cache=True, nogil=True)
def _apply_forces(positions: np.ndarray, weights: np.ndarray, iteration_count: int) -> None:
    node_count = len(positions)
    for iteration in range(iteration_count):
        max_step = 0.5 * np.sqrt(node_count) * (1 - iteration / iteration_count) ** 2
        for node in range(node_count):
            x, y = positions[node, 0], positions[node, 1]
            force_x, force_y, stiffness = -GRAVITY * x, -GRAVITY * y, GRAVITY
            for other in range(node_count):
                dx, dy = x - positions[other, 0], y - positions[other, 1]
                force_per_distance = 1 / (dx * dx + dy * dy + 0.01) - weights[node, other]
                force_x += dx * force_per_distance
                force_y += dy * force_per_distance
                stiffness += weights[node, other]
            magnitude = np.sqrt(force_x * force_x + force_y * force_y) + 1e-9
            step = min(1 / stiffness, max_step / magnitude)
            positions[node, 0] = x + force_x * step
            positions[node, 1] = y + force_y * step
