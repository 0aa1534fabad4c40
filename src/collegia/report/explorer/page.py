"""Assembly of the data chunks, plotly and the files in page_files/ into one HTML page."""

import logging
import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

from collegia._utils.progress import Progress
from collegia.report.data import ReportData
from collegia.report.events import EventCatalogue
from collegia.report.explorer.budget import CorpusSubset, estimate_budget, reduce_budget
from collegia.report.explorer.chunks import encode_chunk
from collegia.report.explorer.events import list_evidence_papers
from collegia.report.explorer.evolution import (
    DiagramsByMethod,
    build_diagrams,
    iter_evolution_chunks,
)
from collegia.report.explorer.networks import NetworkPacker
from collegia.report.explorer.people import iter_people_chunks
from collegia.report.explorer.summary import build_summary_chunk
from collegia.report.explorer.topics import build_topics_chunk
from collegia.tables.corpus import AUTHORS
from collegia.tables.paths import MAIN_METHOD

logger = logging.getLogger(__name__)

ASSETS = Path(__file__).with_name("page_files")
IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+)\.js";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def build_page(
    data: ReportData, max_megabytes: float, fdr: float, is_synthetic: bool = False
) -> str:
    """Build the explorer as one self-contained HTML page.

    Parameters
    ----------
    data
        The run's results.
    max_megabytes
        The size limit. The size budget is reduced until the page fits, or until it is minimal.
    fdr
        The false discovery rate at which the stored events were tested.
    is_synthetic
        Whether the page says that the corpus is the synthetic demo.

    Returns
    -------
    str
        The HTML. The same arguments give the same text.
    """
    template = Template((ASSETS / "page.html").read_text(encoding="utf-8"))
    plotly = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    assets = {
        "style": "".join(path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("*.css"))),
        "plotly": plotly.read_text(encoding="utf-8"),
        "script": _bundle_modules(ASSETS),
    }
    max_bytes = max_megabytes * 1e6 - len(template.substitute(assets, data="").encode())
    events = EventCatalogue(data)
    diagrams = build_diagrams(data, events)
    evidence_papers = list_evidence_papers(events.list_events(MAIN_METHOD))
    settings = {"fdr": fdr, "synthetic": is_synthetic}
    person_count = len(data.read_table(AUTHORS, columns=["papers"]))
    network_count = (len(data.periods) + 1) * len(data.methods)
    budget = estimate_budget(max_bytes, person_count, network_count)
    while True:
        subset = CorpusSubset(data, budget, evidence_papers)
        elements = _render_chunks(_iter_chunks(data, events, subset, diagrams, settings))
        logger.info("%d bytes of data, of at most %d, with %s", len(elements), max_bytes, budget)
        if len(elements) <= max_bytes:
            break
        budget = reduce_budget(subset, max_bytes / len(elements), network_count)
        if budget == subset.budget:
            logger.warning("report.html exceeds `report.max_megabytes` even with minimal detail.")
            break
    return template.substitute(assets, data=elements)


def _iter_chunks(
    data: ReportData,
    events: EventCatalogue,
    subset: CorpusSubset,
    diagrams: DiagramsByMethod,
    settings: dict[str, Any],
) -> Iterator[tuple[str, Any]]:
    yield "topics", build_topics_chunk(data, subset)
    yield from iter_people_chunks(data, subset)
    networks = NetworkPacker(data, subset, diagrams)
    yield from networks.iter_chunks()
    yield from iter_evolution_chunks(data, events, subset, diagrams, networks.included_ids)
    yield "summary", settings | build_summary_chunk(data, events, subset, networks)


def _render_chunks(chunks: Iterator[tuple[str, Any]]) -> str:
    progress = Progress("Packing the explorer's tables")
    elements = []
    for name, content in chunks:
        encoded = encode_chunk(content)
        elements.append(f'<script type="text/plain" id="chunk:{name}">{encoded}</script>')
        progress.advance()
    return "\n".join(elements)


def _bundle_modules(directory: Path) -> str:
    """Join the ES modules in `directory` into one script, since a file: URL cannot import any.

    Modules may use only `import {...} from "./name.js";` and `export` before a declaration.
    """
    sources = {path.stem: path.read_text("utf-8") for path in sorted(directory.glob("*.js"))}
    imports = {name: [match[1] for match in IMPORT.findall(text)] for name, text in sources.items()}
    lines = ["const modules = {};"]
    for name in TopologicalSorter(imports).static_order():
        body = EXPORT.sub("", IMPORT.sub(r'const \1 = modules["\2"];', sources[name]))
        exports = ", ".join(EXPORT.findall(sources[name]))
        lines.append(f'modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();')
    return "\n".join(lines)
