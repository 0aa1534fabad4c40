"""A network's core groups as labelled discs, with their members and their strongest edges."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from collegia.report.backbone import aggregate_edges, select_strongest_edges
from collegia.report.figures import canvas

HEIGHT, TOP_MARGIN, BOTTOM_MARGIN = 7.0, 0.5, 0.45  # inches
EDGES_PER_GROUP = 2
MAX_DRAWN_MEMBERS = 8000
XY = ["x", "y"]

FONT_SIZES = (8.0, 7.0, 6.0, 5.5, 5.0, 4.5)  # Points, in order of preference.
# Candidate label positions relative to a disc's centre, in radii and in order of preference.
OFFSETS = ((0, 0), (0, -0.5), (0, 0.5), (-0.5, 0), (0.5, 0), (0, -1), (0, 1), (-1, 0), (1, 0))
LINE_HEIGHT = 1.2
MAX_LABEL_WIDTH = 2.5  # radii


def plot_network(
    title: str, groups: pd.DataFrame, nodes: pd.DataFrame, edges: pd.DataFrame
) -> Figure:
    """Plot one co-authorship network.

    Parameters
    ----------
    title
        The figure's title.
    groups
        `ReportData.get_communities` joined with `GROUP_POSITIONS`. Earlier rows are labelled first.
    nodes
        `AUTHOR_POSITIONS` with a column `papers`.
    edges
        The edges between authors.
    """
    core = groups[groups["core"]].set_index("community")
    if core.empty:
        return canvas.create_placeholder(title, "Nobody has a co-author.")
    members = nodes[nodes["community"].isin(core.index)]
    count = f"{len(core)} leading of the {len(groups):,}" if len(core) < len(groups) else len(core)
    shows_members = len(members) <= MAX_DRAWN_MEMBERS
    caption = (
        f"The {count} Infomap communities, with {len(members):,} of the {len(nodes):,} authors. "
        f"A disc's area shows its members{', and a dot is one of them' if shows_members else ''}. "
        "Lines are each group's strongest ties."
        + ("" if core["lasting"].all() else " Grey groups are one paper's authors.")
    )
    figure = canvas.create_figure(HEIGHT, title, caption)
    axes = figure.add_axes(
        (0, BOTTOM_MARGIN / HEIGHT, 1, 1 - (TOP_MARGIN + BOTTOM_MARGIN) / HEIGHT)
    )
    _set_limits(axes, core)
    _draw_edges(
        axes, core, select_strongest_edges(aggregate_edges(edges, members), EDGES_PER_GROUP)
    )
    tints = 1 - (1 - to_rgba_array(core["colour"])) * (0.2 if shows_members else 0.45)
    _draw_discs(axes, core[XY], core["radius"], facecolors=tints, edgecolors=core["colour"], lw=0.6)
    if shows_members:
        radii = 0.3 + 0.6 * np.sqrt(members["papers"] / members["papers"].max())
        colours = to_rgba_array(members["community"].map(core["colour"]), alpha=0.3)
        _draw_discs(axes, members[XY], radii, facecolors=colours, lw=0)
    _draw_labels(axes, core[XY].to_numpy(), core["radius"].to_numpy(), _select_labels(core))
    return figure


def _set_limits(axes: Axes, core: pd.DataFrame) -> None:
    """Fit the discs at an aspect ratio of 1, with a margin for the outermost labels."""
    centres, radii = core[XY].to_numpy(), core[["radius"]].to_numpy()
    low, high = (centres - radii).min(axis=0), (centres + radii).max(axis=0)
    inches = np.array([canvas.WIDTH, HEIGHT - TOP_MARGIN - BOTTOM_MARGIN])
    half_extent = inches / 2 * ((high - low) / (inches - [0.8, 0.3])).max()
    (left, top), (right, bottom) = (low + high) / 2 - half_extent, (low + high) / 2 + half_extent
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set_axis_off()


def _draw_edges(axes: Axes, core: pd.DataFrame, edges: pd.DataFrame) -> None:
    segments = list(np.stack([core.loc[edges[end], XY] for end in ("source", "target")], axis=1))
    widths = 0.3 + 2.5 * np.sqrt(edges["weight"] / edges["weight"].max())
    lines = LineCollection(segments, lw=widths, color=canvas.MUTED_COLOUR, alpha=0.3, zorder=0)
    axes.add_collection(lines)


def _draw_discs(axes: Axes, centres: pd.DataFrame, radii: pd.Series, **style: object) -> None:
    offsets = {"offsets": centres.to_numpy(), "offset_transform": axes.transData}
    axes.add_collection(EllipseCollection(2 * radii, 2 * radii, 0, units="x", **offsets, **style))


def _select_labels(core: pd.DataFrame) -> list[tuple[str, str]]:
    """Return for each group the least used of its top three phrases, and its leading author."""
    use_counts: Counter[str] = Counter()
    labels = []
    for group in core.itertuples():
        phrase = min(group.phrases[:3], key=use_counts.__getitem__, default="")
        use_counts[phrase] += 1
        title, subtitle = [*filter(None, [phrase, *group.authors]), "", ""][:2]
        labels.append((canvas.wrap_text(title, 14, 3), canvas.wrap_text(subtitle, 18, 1)))
    return labels


def _draw_labels(
    axes: Axes, centres: np.ndarray, radii: np.ndarray, labels: Sequence[tuple[str, str]]
) -> None:
    """Position each (title, subtitle) greedily, and omit those that would overlap earlier ones."""
    pixels_per_unit = abs(np.diff(axes.transData.transform([(0, 0), (1, 0)])[:, 0])[0])
    units_per_point = axes.figure.dpi / 72 / pixels_per_unit
    add_text = partial(axes.text, 0, 0, ha="center", size=FONT_SIZES[0], linespacing=1.0)
    occupied: list[Bbox] = []
    for centre, radius, (title, subtitle) in zip(centres, radii, labels, strict=True):
        texts = add_text(title, va="bottom", weight="bold"), add_text(subtitle, va="top")
        pixel_width = max(text.get_window_extent().width for text in texts)
        title_height = (title.count("\n") + 1) * LINE_HEIGHT * units_per_point
        height = title_height + bool(subtitle) * LINE_HEIGHT * units_per_point
        extent = np.array([pixel_width / pixels_per_unit / FONT_SIZES[0], height])
        if placement := _find_free_box(centre, radius, extent, occupied):
            box, size = placement
            occupied.append(box)
            for text in texts:
                text.set(position=((box.x0 + box.x1) / 2, box.y0 + title_height * size), size=size)
        else:
            for text in texts:
                text.remove()


def _find_free_box(
    centre: np.ndarray, radius: float, extent: np.ndarray, occupied: list[Bbox]
) -> tuple[Bbox, float] | None:
    """Return a box and a font size. `extent` is the label's width and height at font size 1."""
    sizes = [size for size in FONT_SIZES if extent[0] * size <= MAX_LABEL_WIDTH * radius]
    for offset in OFFSETS:
        for size in sizes or FONT_SIZES[-1:]:
            position = centre + radius * np.array(offset)
            box = Bbox([position - extent * size / 2, position + extent * size / 2])
            if not box.expanded(1.06, 1).count_overlaps(occupied):
                return box, size
    return None
