"""collegia: who works with whom, on what, and how research groups change.

Each public name is imported on first use, so `import collegia` loads no other library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collegia.api.results import Results, open_results
    from collegia.api.running import read_records, run
    from collegia.communities.api import (
        compute_fmax_scores,
        find_clique_communities,
        find_infomap_communities,
        find_salient_nodes,
    )
    from collegia.diachronic.api import match_communities
    from collegia.errors import RunFailedError, UserError
    from collegia.topics.author_topic_model import AuthorTopicModel

__version__ = "0.1.0"

__all__ = [
    "AuthorTopicModel",
    "Results",
    "RunFailedError",
    "UserError",
    "compute_fmax_scores",
    "find_clique_communities",
    "find_infomap_communities",
    "find_salient_nodes",
    "match_communities",
    "open_results",
    "read_records",
    "run",
]

_MODULE_BY_NAME = {
    "AuthorTopicModel": "topics.author_topic_model",
    "Results": "api.results",
    "RunFailedError": "errors",
    "UserError": "errors",
    "compute_fmax_scores": "communities.api",
    "find_clique_communities": "communities.api",
    "find_infomap_communities": "communities.api",
    "find_salient_nodes": "communities.api",
    "match_communities": "diachronic.api",
    "open_results": "api.results",
    "read_records": "api.running",
    "run": "api.running",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
