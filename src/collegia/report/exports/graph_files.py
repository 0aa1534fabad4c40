"""Writing each network in each graph format."""

from collegia._utils.progress import Progress
from collegia._utils.storage import write_text
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.exports.gexf import format_dynamic_gexf, format_gexf
from collegia.report.exports.graphml import format_graphml
from collegia.report.exports.match_graphs import format_match_graphs
from collegia.report.exports.networks import Network, NetworkReader
from collegia.report.exports.vosviewer import format_vosviewer_json
from collegia.report.exports.xml import write_xml
from collegia.tables.communities import filter_by_method
from collegia.tables.diachronic import MATCHES
from collegia.tables.paths import GEXF_EXPORT, GRAPHML_EXPORT, MAIN_METHOD, VOSVIEWER_EXPORT
from collegia.tables.report import AFFINITY_METHOD
from collegia.tables.store import ResultStore


def write_graph_files(data: ReportData, store: ResultStore) -> None:
    """Export each network in all three formats, and the dynamic graph and the matches as GEXF.

    Parameters
    ----------
    data
        The run's results.
    store
        The destination of the files.
    """
    reader = NetworkReader(data)
    progress = Progress("Exporting networks", len(data.periods) + 2)

    def write_network(name: str, network: Network) -> Network:
        write_xml(format_gexf(network), store.get_path(GEXF_EXPORT, name=name))
        write_xml(format_graphml(network), store.get_path(GRAPHML_EXPORT, name=name))
        write_text(format_vosviewer_json(network), store.get_path(VOSVIEWER_EXPORT, name=name))
        progress.advance()
        return network

    write_network(AFFINITY_METHOD, reader.read_affinity_graph())
    nodes = write_network(WHOLE_CORPUS, reader.read_coauthorship(WHOLE_CORPUS)).nodes
    networks = {name: write_network(name, reader.read_coauthorship(name)) for name in data.periods}
    if networks:
        write_xml(format_dynamic_gexf(networks, nodes), store.get_path(GEXF_EXPORT, name="dynamic"))
    for source, target in data.pairs:
        matches = filter_by_method(data.read_pair_table(MATCHES, source, target), MAIN_METHOD)
        for name, graph in format_match_graphs(matches, networks[source], networks[target]):
            write_xml(graph, store.get_path(GEXF_EXPORT, name=f"matches/{source}__{target}/{name}"))
