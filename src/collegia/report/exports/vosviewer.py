"""VOSviewer's JSON format."""

import json
import math

import pandas as pd

from collegia.report.exports.networks import Network

MAX_CLUSTER = 1000  # The highest cluster number that VOSviewer accepts.


def format_vosviewer_json(network: Network) -> str:
    """Each community is a cluster. The last one has all later communities and unassigned nodes."""
    nodes = network.nodes
    communities = nodes["community"].to_numpy(int, na_value=0)
    last = min(int(communities.max(initial=0)) + 1, MAX_CLUSTER)
    nodes = nodes.assign(cluster=pd.Series(communities).replace(0, last).clip(upper=last))
    names = nodes["community_name"].where(nodes["cluster"] < last, "Everyone else")
    columns = (
        nodes[name].tolist() for name in ("label", "x", "y", "cluster", "papers", "mean_year")
    )
    items = [
        {
            "id": id_,
            "label": label,
            "x": x,
            "y": y,
            "cluster": cluster,
            "weights": {"Documents": papers},
            "scores": {} if math.isnan(year) else {"Avg. pub. year": year},
        }
        for id_, (label, x, y, cluster, papers, year) in enumerate(zip(*columns, strict=True), 1)
    ]
    sources, targets = network.find_endpoint_indices(nodes["id"]) + 1
    # Not `DataFrame.to_json`, which rounds fractional weights.
    columns = (values.tolist() for values in (sources, targets, network.edges["weight"]))
    links = ",".join(
        f'{{"source_id":{source},"target_id":{target},"strength":{weight}}}'
        for source, target, weight in zip(*columns, strict=True)
    )
    clusters = names.groupby(nodes["cluster"]).first().reset_index(name="label")
    return (
        f'{{"network":{{"items":{json.dumps(items, separators=(",", ":"))},\n'
        f'"links":[{links}],\n'
        f'"clusters":{clusters.to_json(orient="records")}}}}}\n'
    )
