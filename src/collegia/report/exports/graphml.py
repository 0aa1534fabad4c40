"""GraphML, for Cytoscape, yEd, igraph and networkx."""

from collections.abc import Iterator

from collegia.report.exports import xml
from collegia.report.exports.networks import Network

EDGE = '<edge source="{source}" target="{target}"><data key="weight">{weight}</data></edge>\n'


def format_graphml(network: Network) -> Iterator[xml.Fragment]:
    columns = network.nodes.drop(columns="id")
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for name, column in columns.items():
        type_name = xml.get_type_name(column, "int")
        yield f'<key id="{name}" for="node" attr.name="{name}" attr.type="{type_name}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield '<graph edgedefault="undirected">\n'
    for nodes in xml.iterate_batches(network.nodes):
        data = (xml.format_rows(f'<data key="{name}">{{{name}}}</data>', nodes) for name in columns)
        yield xml.join_fragments(xml.format_rows('<node id="{id}">', nodes), *data, "</node>\n")
    for edges in xml.iterate_batches(network.edges):
        yield xml.format_rows(EDGE, edges)
    yield "</graph>\n</graphml>\n"
