from itertools import combinations

from lxml import etree
from matplotlib import rc_context
from matplotlib.image import imread
from matplotlib.text import Text

from collegia.report.figures.canvas import build_rc_params, save_figure
from collegia.report.figures.registry import plot_figures
from tests.runs import run_collegia


def read_svg_text(svg):
    return " ".join(etree.parse(svg).getroot().itertext("{*}text"))


def test_every_figure_is_written_as_svg_and_png(demo_data):
    networks = [f"network_{period}" for period in [*demo_data.periods, "all"]]
    for name in ["alluvial", "distributions", "topic_trends", *networks]:
        assert len(read_svg_text(demo_data.store.directory / f"figures/{name}.svg")) > 200
        assert (imread(demo_data.store.directory / f"figures/{name}.png") < 0.9).mean() > 0.005
    top_lineage = demo_data.lineages.query("method == 'infomap'")["lineage_name"].iloc[0]
    assert top_lineage.partition(",")[0] in read_svg_text(
        demo_data.store.directory / "figures/alluvial.svg"
    )


def test_text_neither_overlaps_nor_exceeds_the_figure(demo_data):
    with rc_context(build_rc_params()):
        for name, figure in plot_figures(demo_data, 0.1):
            texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
            boxes = {text: text.get_window_extent().padded(-2) for text in texts if text.get_text()}
            assert not [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])]
            corners = (corner for box in boxes.values() for corner in box.corners())
            assert all(figure.bbox.contains(*corner) for corner in corners), name


def test_markup_is_escaped(markup_data, tmp_path):
    with rc_context(build_rc_params()):
        name, figure = next(plot_figures(markup_data, 0.1))
        assert not any(text.get_parse_math() for text in figure.findobj(Text))
        save_figure(figure, tmp_path / f"{name}.png")
    assert "<b>B</b></script>" in read_svg_text(tmp_path / f"{name}.svg")


def test_placeholder_states_the_reason(minimal_results):
    assert "two years with text" in read_svg_text(minimal_results / "figures/topic_trends.svg")
    assert "Nobody has a co-author" in read_svg_text(minimal_results / "figures/network_2001.svg")
    assert "Abe" in read_svg_text(minimal_results / "figures/network_2002.svg")


def test_snakemake_report_contains_figures_and_explorer(minimal_results, tmp_path):
    run_collegia("run", "-d", minimal_results.parent, "--", "--report", tmp_path / "snakemake.html")
    page = (tmp_path / "snakemake.html").read_text()
    assert "network_2002.png" in page and "report.html" in page
