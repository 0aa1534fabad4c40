"""Packing discs without overlap near target positions: an elliptical core, and rings around it."""

import numpy as np
from scipy.spatial import KDTree

ASPECT_RATIO = 1.6  # Of the core's ellipse, to suit screens and pages.
PACKING_DENSITY = 0.82  # The fraction of the ellipse that the discs and their margins cover.
MARGIN = 1.0


def pack_discs(target_positions: np.ndarray, radii: np.ndarray, core_count: int) -> np.ndarray:
    """Return the centres of the discs. The first `core_count` form the core, and the rest rings."""
    core_radii = radii[:core_count]
    core = _pack_core(target_positions[:core_count], core_radii)
    core_height = (np.hypot(core[:, 0] / ASPECT_RATIO, core[:, 1]) + core_radii).max() + MARGIN
    rings = _pack_rings(target_positions[core_count:], radii[core_count:], core_height)
    return np.vstack([core, rings])


def _pack_core(target_positions: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Spread discs evenly over an ellipse, preserving the order of the targets along each axis."""
    padded_radii = radii + MARGIN + 0.25 * np.median(radii)
    x, y = _compute_treemap(target_positions, padded_radii**2).T
    points = np.column_stack([x * np.sqrt(1 - y * y / 3), y * np.sqrt(1 - x * x / 3)])
    height = np.sqrt((padded_radii**2).sum() / PACKING_DENSITY / ASPECT_RATIO)
    return _remove_overlaps(points * [height * ASPECT_RATIO, height], padded_radii)


def _compute_treemap(target_positions: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Bisect the square [-1, 1]² into one cell per area, and return the cells' centres."""
    centres = np.zeros((len(areas), 2))
    stack = [(np.arange(len(areas)), np.array([[-1.0, -1.0], [1.0, 1.0]]))]
    while stack:
        items, box = stack.pop()
        if len(items) <= 1:
            centres[items] = box.mean(axis=0)
            continue
        axis = int(np.argmax((box[1] - box[0]) * [ASPECT_RATIO, 1]))
        items = items[np.argsort(target_positions[items, axis], kind="stable")]
        fractions = np.cumsum(areas[items]) / areas[items].sum()
        last = int(np.argmin(np.abs(fractions[:-1] - 0.5)))
        lower_box, upper_box = box.copy(), box.copy()
        lower_box[1, axis] = upper_box[0, axis] = np.interp(fractions[last], [0, 1], box[:, axis])
        stack += [(items[: last + 1], lower_box), (items[last + 1 :], upper_box)]
    return centres


def _remove_overlaps(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Displace overlapping discs, in inverse proportion to their areas, until none overlap."""
    while True:
        pairs = KDTree(centres).query_pairs(2 * radii.max(), output_type="ndarray")
        first, second = pairs[np.lexsort(pairs.T)].T
        for _ in range(20):
            offsets = centres[first] - centres[second]
            distances = np.hypot(*offsets.T) + 1e-9
            overlaps = radii[first] + radii[second] - distances
            colliding = np.flatnonzero(overlaps > 0.01)
            if not len(colliding):
                break
            a, b = first[colliding], second[colliding]
            steps = ((overlaps + 0.2) / distances)[colliding, None] * offsets[colliding]
            fractions = (radii[b] ** 2 / (radii[a] ** 2 + radii[b] ** 2))[:, None]
            np.add.at(centres, a, steps * fractions)
            np.add.at(centres, b, steps * (fractions - 1))
        gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii
        if not (np.triu(gaps, 1) < -MARGIN / 2).any():
            return centres
        centres *= 1.02


def _pack_rings(target_positions: np.ndarray, radii: np.ndarray, core_height: float) -> np.ndarray:
    """Fill rings around an ellipse of semi-minor axis `core_height`, largest discs first.

    The discs of a ring are sorted by the polar angle of their target positions.
    """
    angles = np.linspace(-np.pi, np.pi, 721)
    ellipse = core_height * np.column_stack([ASPECT_RATIO * np.cos(angles), np.sin(angles)])
    normals = np.column_stack([np.cos(angles), ASPECT_RATIO * np.sin(angles)])
    normals /= np.hypot(*normals.T)[:, None]
    target_angles = np.arctan2(target_positions[:, 1], target_positions[:, 0])
    widths = 2.2 * radii + MARGIN
    remaining = np.argsort(-radii, kind="stable")
    centres = np.zeros((len(radii), 2))
    offset = 0.0
    while len(remaining):
        thickness = widths[remaining[0]]
        path = ellipse + (offset + thickness / 2) * normals
        arc_lengths = np.r_[0, np.cumsum(np.hypot(*np.diff(path, axis=0).T))]
        capacity = max(1, np.searchsorted(np.cumsum(widths[remaining]), 0.95 * arc_lengths[-1]))
        ring, remaining = remaining[:capacity], remaining[capacity:]
        ring = ring[np.argsort(target_angles[ring], kind="stable")]
        arcs = (np.cumsum(widths[ring]) - widths[ring] / 2) / widths[ring].sum() * arc_lengths[-1]
        centres[ring] = np.column_stack([np.interp(arcs, arc_lengths, axis) for axis in path.T])
        offset += thickness
    return centres
