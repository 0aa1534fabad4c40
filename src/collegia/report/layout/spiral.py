"""Positions within a group's disc. A member's `seat` is their index on Vogel's spiral.

The explorer computes positions from these indices alone.
"""

import numpy as np

SPIRAL_SCALE = 1.2  # Adjacent points are then about 2 apart.
# A core group's leading members get a force-directed layout, and the rest surround them.
MAX_FORCE_DIRECTED_MEMBERS = 120


def compute_spiral_points(indices: np.ndarray) -> np.ndarray:
    """Return evenly spaced points: point n has radius sqrt(n + 1/2), at n golden angles."""
    angles = indices * np.pi * (3 - np.sqrt(5))
    return np.sqrt(indices + 0.5)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
