"""The style, title, caption and file output that all figures share."""

import re
import textwrap
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from collegia._utils.storage import write_atomically
from collegia.report.exports.xml import UNPRINTABLE_PATTERN

TEXT_COLOUR, MUTED_COLOUR, GRID_COLOUR = "#1d2733", "#5b6775", "#dfe3e8"
WIDTH = 10  # inches
DOTS_PER_INCH = 200
# Used, if installed, for the scripts that DejaVu Sans lacks.
FALLBACK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans",
)


def build_rc_params() -> dict[Any, Any]:
    installed = set(get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(name for name in FALLBACK_FONTS if name in installed)],
        "font.size": 8,
        "text.color": TEXT_COLOUR,
        "text.parse_math": False,  # Titles may contain dollar signs.
        "axes.edgecolor": MUTED_COLOUR,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.color": MUTED_COLOUR,
        "ytick.color": MUTED_COLOUR,
        "legend.frameon": False,
        "svg.fonttype": "none",  # Keeps text editable, instead of converting it to paths.
        "svg.hashsalt": "collegia",
    }


def create_figure(height: float, title: str, caption: str, width: float = WIDTH) -> Figure:
    """Return a figure with `title` at the top, and `caption` in its bottom half inch."""
    figure = Figure((width, height), DOTS_PER_INCH)
    FigureCanvasAgg(figure)
    inches, caption = figure.dpi_scale_trans, textwrap.fill(caption, int(16 * width))
    figure.text(0.2, height - 0.15, title, size=13, weight="bold", va="top", transform=inches)
    figure.text(0.2, 0.12, caption, size=7.5, color=MUTED_COLOUR, transform=inches)
    return figure


def create_placeholder(title: str, reason: str) -> Figure:
    return create_figure(0.8, title, reason)


def wrap_text(text: str, width: int, max_lines: int) -> str:
    text = re.sub(UNPRINTABLE_PATTERN, " ", text[: 2 * width * max_lines])
    return textwrap.fill(text, width, max_lines=max_lines, placeholder="…", break_long_words=False)


def format_period(period: str) -> str:
    return period.replace("-", "–")


def save_figure(figure: Figure, png_path: Path) -> None:
    """Write `png_path`, and an SVG file with the same stem."""
    with write_atomically(png_path.with_suffix(".svg")) as temporary_path:
        figure.savefig(temporary_path, metadata={"Date": None})
    with write_atomically(png_path) as temporary_path:
        figure.savefig(temporary_path, pil_kwargs={"compress_level": 3})
