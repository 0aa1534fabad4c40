"""cdlib's detectors, by name. cdlib is slow to import, so only their step imports it."""

import inspect
import io
import random
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from difflib import get_close_matches
from functools import cache
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from collegia._utils.sparse import count_row_entries
from collegia.communities.cover import Covers, build_cover, build_empty_cover
from collegia.errors import UserError

# cdlib's other modules need a bipartite, attributed or temporal graph, or cluster edges.
SUPPORTED_MODULES = ("crisp_partition", "overlapping_partition")
# Detectors that take these expand a community from seed nodes, or need earlier results.
UNSUPPORTED_ARGUMENTS = {"seeds", "seed_node", "query_node", "clusterings", "forwards_backwards_on"}
BUILT_IN = {"infomap": "always runs", "kclique": "runs for each size in `cliques.k`"}
WEIGHT_ARGUMENTS = {"weight", "weights", "weightName"}
SEED_ARGUMENTS = {"seed", "random_seed"}


class CdlibDetector:
    """Calls cdlib's detector `name` with `arguments`, and with weights and a seed if it can."""

    def __init__(self, name: str, arguments: Mapping[str, Any]) -> None:
        self.name = name
        self.function = _get_detector(name)
        self.arguments = arguments
        _, *self.parameters = inspect.signature(self.function).parameters.values()
        self._check_arguments()

    def __call__(self, adjacency: csr_array, seed: int) -> Covers:
        if not adjacency.nnz:
            return {self.name: build_empty_cover(adjacency.shape[0])}
        nodes = np.flatnonzero(count_row_entries(adjacency))
        graph = nx.from_scipy_sparse_array(adjacency[nodes][:, nodes])
        distinct = {frozenset(map(int, members)) for members in self._run_detector(graph, seed)}
        labels = np.repeat(np.arange(len(distinct)), [len(members) for members in distinct])
        members = nodes[[member for members in distinct for member in members]]
        return {self.name: build_cover(labels, members, adjacency.shape[0])}

    def _run_detector(self, graph: nx.Graph, seed: int) -> list[list[int]]:
        names = {parameter.name for parameter in self.parameters}
        keywords: dict[str, object] = dict.fromkeys(names & WEIGHT_ARGUMENTS, "weight")
        keywords |= dict.fromkeys(names & SEED_ARGUMENTS, seed) | dict(self.arguments)
        # Most detectors take no seed, and draw from the global generators.
        random.seed(seed)
        np.random.seed(seed)
        try:
            with redirect_stdout(io.StringIO()):
                return self.function(graph, **keywords).communities
        except ImportError as error:
            raise UserError(
                f"communities.cdlib: `{self.name}` needs a package that is not installed. "
                f"cdlib says: {error}"
            ) from error
        except Exception as error:
            raise UserError(
                f"communities.cdlib: `{self.name}` failed with {error!r}. It may need another "
                "package, other arguments or a connected graph. Choose another, such as `louvain`."
            ) from error

    def _check_arguments(self) -> None:
        names = [parameter.name for parameter in self.parameters]
        for argument in self.arguments:
            if argument not in names:
                raise UserError(
                    f"communities.cdlib: `{self.name}` has no argument `{argument}`. "
                    f"It takes: {', '.join(names) or 'none'}."
                )
        for parameter in self.parameters:
            if parameter.default is parameter.empty and parameter.name not in self.arguments:
                raise UserError(
                    f"communities.cdlib: `{self.name}` needs the argument `{parameter.name}`. "
                    f"Write {{{self.name}: {{{parameter.name}: VALUE}}}}."
                )


def _get_detector(name: str) -> Callable[..., Any]:
    if name in BUILT_IN:
        raise UserError(
            f"communities.cdlib: remove `{name}`. It is built in, and {BUILT_IN[name]}."
        )
    detectors = _list_supported_detectors()
    if name not in detectors:
        suggestions = get_close_matches(name.lower(), detectors)
        hint = f"Did you mean {' or '.join(suggestions)}?" if suggestions else ""
        raise UserError(
            f"communities.cdlib: cdlib has no detector `{name}` for a co-authorship graph. "
            + (hint or f"It has: {', '.join(detectors)}.")
        )
    return detectors[name]


@cache
def _list_supported_detectors() -> dict[str, Callable[..., Any]]:
    with redirect_stdout(io.StringIO()):  # cdlib prints its missing optional dependencies.
        from cdlib import algorithms
    return {
        name: function
        for name, function in inspect.getmembers(algorithms, inspect.isfunction)
        if function.__module__.endswith(SUPPORTED_MODULES)
        and name not in BUILT_IN
        and UNSUPPORTED_ARGUMENTS.isdisjoint(inspect.signature(function).parameters)
    }
