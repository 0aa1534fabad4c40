"""The alluvial diagram of the main significant events and the highest-ranked lineages."""

import re
from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from collegia.diachronic.support import WELL_SUPPORTED
from collegia.report.alluvial import Alluvial, AlluvialBuilder, Block, Flow, Lane, Stub
from collegia.report.data import ReportData
from collegia.report.event_text import format_evidence, format_headline
from collegia.report.events import EventCatalogue, select_main_events
from collegia.report.figures import canvas
from collegia.report.figures.canvas import GRID_COLOUR, MUTED_COLOUR, TEXT_COLOUR, wrap_text
from collegia.report.palette import NEUTRAL, TURNOVER_COLOURS
from collegia.tables.communities import filter_by_method
from collegia.tables.paths import MAIN_METHOD

TITLE = "How the communities changed"
BLOCK_WIDTH, STUB_WIDTH = 0.14, 0.2  # columns
STUB_Y_OFFSET = 7
UNITS_PER_INCH = 105
LABEL_WIDTH, MIN_COLUMN_WIDTH, TOP_MARGIN, BOTTOM_MARGIN = 2.9, 0.75, 0.85, 0.8  # inches
LEGEND_ROW_HEIGHT, EVENT_HEIGHT = 0.18, 0.34  # inches
# For each kind of flow: its legend label, its opacity and the style of its outline.
FLOW_STYLES: dict[str, tuple[str, float, dict[str, Any]]] = {
    "significant": ("significant split or merge", 0.75, {"ec": TEXT_COLOUR, "lw": 0.6}),
    "weak": (
        f"possibly noise: a regroup, or support < {WELL_SUPPORTED:.0%}",
        0.15,
        {"ec": MUTED_COLOUR, "ls": "--", "lw": 0.4},
    ),
    "gap": ("dormant, then resumed", 0.0, {"ec": MUTED_COLOUR, "ls": ":", "lw": 0.7}),
    "other": ("", 0.45, {"lw": 0}),
}
STUB_LABELS = {
    "arrived": "new to the field",
    "departed": "stopped publishing",
    "moved": "moved from or to a group not shown",
}


def plot_alluvial(data: ReportData, fdr: float) -> Figure:
    if not data.pairs:
        return canvas.create_placeholder(TITLE, "It takes two periods to show change.")
    catalogue = EventCatalogue(data)
    diagrams = AlluvialBuilder(data, catalogue).build_diagrams(MAIN_METHOD)
    if not diagrams:
        return canvas.create_placeholder(TITLE, "No period has a community.")
    diagram, lineage_count = diagrams[0], len(filter_by_method(data.lineages, MAIN_METHOD))
    main_events = select_main_events(catalogue.list_events(MAIN_METHOD))
    caption = (
        f"{len(diagram.lanes)} of {lineage_count:,} lineages of Infomap communities: "
        f"{'those of the lettered events, then ' if len(main_events) else ''}the largest, with "
        "those that share most people with them. Numbers are members, and a ribbon is "
        "as thick as the people who went that way."
    )
    width = max(canvas.WIDTH, LABEL_WIDTH + MIN_COLUMN_WIDTH * len(data.periods))
    top_margin = TOP_MARGIN + 0.25 + EVENT_HEIGHT * len(main_events)
    bottom_margin = BOTTOM_MARGIN + LEGEND_ROW_HEIGHT
    height = diagram.height / UNITS_PER_INCH + top_margin + bottom_margin
    figure = canvas.create_figure(height, TITLE, caption, width)
    left, bottom = LABEL_WIDTH / width, bottom_margin / height
    axes = figure.add_axes((left, bottom, 1 - left, 1 - (top_margin + bottom_margin) / height))
    _draw_diagram(axes, diagram, data.periods)
    _list_events(figure, catalogue.summarize_events(fdr), height)
    _mark_events(axes, diagram, main_events)
    figure.legend(handles=_build_legend_handles(), loc=(0.01, 0.42 / height), ncols=3)
    return figure


def _list_events(figure: Figure, summary: dict[str, Any], height: float) -> None:
    add_text = partial(figure.text, va="top", size=7.5, transform=figure.dpi_scale_trans)
    add_text(0.2, height - 0.45, format_headline(summary), size=8)
    for index, event in enumerate(summary["events"]):
        y = height - 0.68 - EVENT_HEIGHT * index
        add_text(0.25, y, ascii_uppercase[index], weight="bold")
        add_text(0.45, y, wrap_text(event["description"], 170, 1))
        add_text(0.45, y - 0.14, format_evidence(event), color=MUTED_COLOUR)


def _build_legend_handles() -> list[Patch]:
    """Alternate flows and stubs, because a legend is filled by column."""
    flows = [
        Patch(fc=(NEUTRAL, opacity), label=label, **outline)
        for label, opacity, outline in FLOW_STYLES.values()
        if label
    ]
    stubs = [
        Patch(color=TURNOVER_COLOURS[kind], alpha=0.5, label=label)
        for kind, label in STUB_LABELS.items()
    ]
    return [handle for pair in zip(flows, stubs, strict=True) for handle in pair]


def _mark_events(axes: Axes, diagram: Alluvial, events: pd.DataFrame) -> None:
    """Put each event's letter beside the block of its only source, or else its only target."""
    blocks = {(block.column, block.community): block for block in diagram.blocks}
    for letter, event in zip(ascii_uppercase, events.itertuples(), strict=False):
        if len(event.sources) == 1:
            block, direction = blocks[event.column, event.sources[0]], 1
        else:
            block, direction = blocks[event.column + 1, event.targets[0]], -1
        axes.annotate(
            letter,
            (block.column + direction * BLOCK_WIDTH / 2, block.y + block.height / 2),
            (direction * 8, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            size=6.5,
            weight="bold",
            bbox={"boxstyle": "circle,pad=0.2", "fc": "white", "ec": TEXT_COLOUR, "lw": 0.6},
            zorder=4,
        )


def _draw_diagram(axes: Axes, diagram: Alluvial, periods: Sequence[str]) -> None:
    axes.set(xlim=(-0.25, len(periods) - 0.6), ylim=(diagram.height + STUB_Y_OFFSET, 0))
    axes.set_axis_off()
    colours = {lane.lineage: lane.colour for lane in diagram.lanes}
    for column, period in enumerate(periods):
        axes.text(column, -18, canvas.format_period(period), ha="center", weight="bold")
    for lane in diagram.lanes:
        _label_lane(axes, lane, min(b.column for b in diagram.blocks if b.lineage == lane.lineage))
    for stub in diagram.stubs:
        _draw_stub(axes, stub)
    for flow in sorted(diagram.flows, key=lambda flow: -flow.authors):
        _draw_flow(axes, flow, colours[flow.source_lineage])
    for block in diagram.blocks:
        _draw_block(axes, block, colours[block.lineage])


def _label_lane(axes: Axes, lane: Lane, first_column: int) -> None:
    y = lane.y + lane.height / 2
    match = re.fullmatch(r"(.+?) \((.+)\)", lane.name, re.DOTALL)
    subject, authors = match.groups() if match else (lane.name, "")
    add_text = partial(axes.text, -0.27, ha="right", size=7.5)
    add_text(y, wrap_text(subject, 48, 1), va="bottom" if authors else "center")
    add_text(y + 2, wrap_text(authors, 48, 1), va="top", color=MUTED_COLOUR)
    axes.plot([-0.25, first_column], [y, y], ls=":", lw=0.7, color=GRID_COLOUR, zorder=0)


def _draw_block(axes: Axes, block: Block, colour: str) -> None:
    corner = block.column - BLOCK_WIDTH / 2, block.y
    axes.add_artist(Rectangle(corner, BLOCK_WIDTH, block.height, color=colour, lw=0, zorder=3))
    label = f"{block.size:,}"
    axes.text(block.column, block.y - 2, label, ha="center", size=6.5, color=TEXT_COLOUR)


def _draw_flow(axes: Axes, flow: Flow, colour: str) -> None:
    path = _build_ribbon(
        (flow.column + BLOCK_WIDTH / 2, flow.source_y, flow.source_height),
        (flow.target_column - BLOCK_WIDTH / 2, flow.target_y, flow.target_height),
    )
    _, opacity, outline = FLOW_STYLES[_classify_flow(flow)]
    axes.add_artist(PathPatch(path, fc=(colour, opacity), zorder=2, **outline))


def _classify_flow(flow: Flow) -> str:
    if flow.target_column > flow.column + 1:
        return "gap"
    if flow.event in ("split", "merge"):
        return "significant"
    return "weak" if flow.event or flow.support < WELL_SUPPORTED else "other"


def _draw_stub(axes: Axes, stub: Stub) -> None:
    direction = -1 if stub.side == "in" else 1
    x = stub.column + direction * BLOCK_WIDTH / 2
    y_offset = 0 if stub.kind == "moved" else STUB_Y_OFFSET
    # The taper distinguishes a stub from a truncated flow.
    tip = x + direction * STUB_WIDTH, stub.y + y_offset + 0.7 * stub.height, 0.3 * stub.height
    path = _build_ribbon((x, stub.y, stub.height), tip)
    axes.add_artist(PathPatch(path, fc=(TURNOVER_COLOURS[stub.kind], 0.5), lw=0))


def _build_ribbon(start: tuple[float, float, float], end: tuple[float, float, float]) -> Path:
    """Return the area between two Bézier curves. `start` and `end` are (x, top, height)."""
    (x0, top0, height0), (x1, top1, height1) = start, end
    bottom0, bottom1, middle = top0 + max(height0, 1.2), top1 + max(height1, 1.2), (x0 + x1) / 2
    points = [(x0, top0), (middle, top0), (middle, top1), (x1, top1)]
    points += [(x1, bottom1), (middle, bottom1), (middle, bottom0), (x0, bottom0), (x0, top0)]
    curve = [Path.CURVE4] * 3
    return Path(points, [Path.MOVETO, *curve, Path.LINETO, *curve, Path.CLOSEPOLY])
