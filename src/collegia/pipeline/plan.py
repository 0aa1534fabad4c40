"""What the rules derive from the configuration: methods, targets and the steps' arguments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from collegia.config.periods import WHOLE_CORPUS
from collegia.config.schema import Config
from collegia.demo.calendar import DEMO_PERIODS
from collegia.tables import paths
from collegia.tables.paths import MAIN_METHOD, format_path

# In the order in which data flows. Each stage is a target rule.
STAGES = ("corpus", "graphs", "communities", "topics", "diachronic", "affinity", "report")
# The stages that can be built for one period alone.
PERIOD_STAGES = ("graphs", "communities", "topics")

FOLD_COUNT = 5
DEFAULT_HOLDOUT = 0.1
MIN_PARALLEL_BYLINES_MB = 0.4


@dataclass(frozen=True)
class Plan:
    """The choices that follow from a resolved `config`."""

    config: Config

    @property
    def period_setting(self) -> Any:
        """The demo's events are planted between its own periods."""
        is_demo = not self.config["inputs"] and self.config["periods"] == "auto"
        return list(DEMO_PERIODS) if is_demo else self.config["periods"]

    @property
    def cdlib_methods(self) -> list[str]:
        return sorted(self.config["communities"]["cdlib"])

    @property
    def methods(self) -> list[str]:
        clique_methods = (f"k{k}" for k in sorted(self.config["cliques"]["k"]))
        return [MAIN_METHOD, *clique_methods, *self.cdlib_methods]

    @property
    def detection(self) -> dict[str, Any]:
        cliques = self.config["cliques"]
        return {
            "seed": self.config["seed"],
            "trials": self.config["communities"]["trials"],
            "ks": sorted(cliques["k"]),
            "rule": cliques["rule"],
            "effort": cliques["effort"],
        }

    @property
    def matching(self) -> dict[str, Any]:
        replicates = self.config["communities"]["replicates"]
        return {"rule": self.config["diachronic"]["rule"], "replicates": replicates}

    @property
    def has_published_salience(self) -> bool:
        return self.config["diachronic"]["rule"] == "published"

    @property
    def has_published_interests(self) -> bool:
        return self.config["topics"]["interests"] == "published"

    @property
    def candidate_topic_counts(self) -> list[int]:
        counts = self.config["topics"]["count"]
        return sorted(counts) if isinstance(counts, list) else []

    @property
    def topic_settings(self) -> dict[str, Any]:
        settings = self.select_settings("topics", "model", "alpha", "beta", "sweeps", "holdout")
        return settings | {"count": self.candidate_topic_counts or self.config["topics"]["count"]}

    @property
    def topic_trial_settings(self) -> dict[str, Any]:
        """Candidate topic counts are compared on held-out tokens, so some must be held out."""
        settings = self.select_settings("topics", "model", "alpha", "beta", "sweeps")
        return settings | {"holdout": self.config["topics"]["holdout"] or DEFAULT_HOLDOUT}

    @property
    def topic_threads(self) -> int:
        """tomotopy's results depend on its thread count."""
        return 1 if self.config["topics"]["model"] == "lda" else 8

    @property
    def index_paths(self) -> list[str]:
        """The affinity index without its embeddings, which another rule adds."""
        tables = [paths.INDEX_PAPERS, paths.INDEX_PEOPLE, paths.INDEX_TERMS, paths.INDEX_POSTINGS]
        return [paths.INDEX_SETTINGS, *tables]

    @property
    def embedding_paths(self) -> list[str]:
        return [paths.INDEX_EMBEDDINGS] if self.config["affinity"]["embedding_model"] else []

    def select_settings(self, group: str, *names: str) -> dict[str, Any]:
        return {name: self.config[group][name] for name in names}

    def count_replicates(self, period: str) -> int:
        """The whole corpus is in no match, and one round of folds gives its stability."""
        replicates = self.config["communities"]["replicates"]
        return min(replicates, FOLD_COUNT) if period == WHOLE_CORPUS else replicates

    def get_cdlib_arguments(self, method: str) -> dict[str, Any]:
        detectors = self.config["communities"]["cdlib"]
        return (isinstance(detectors, dict) and detectors[method]) or {}

    def list_period_targets(self, stage: str, periods: Sequence[str]) -> list[str]:
        """Return the files of `stage` in each of `periods`. The stage `period` is all stages."""
        if stage == "period":
            stages = (*PERIOD_STAGES, "affinity")
            return [path for name in stages for path in self.list_period_targets(name, periods)]
        has_own_topics = self.config["topics"]["per_period"]
        templates = {
            "graphs": [paths.EDGES, paths.GRAPH_STATISTICS],
            "communities": [paths.COMMUNITIES, paths.STABILITY, paths.COMMUNITY_NAMES],
            "topics": [paths.COMMUNITY_TOPICS],
            "affinity": [],
        }[stage]
        targets = [format_path(template, period) for period in periods for template in templates]
        for period in (period for period in periods if period != WHOLE_CORPUS):
            if stage == "topics" and has_own_topics:
                targets.append(format_path(paths.TOPICS, period))
                targets.append(format_path(paths.COMMUNITY_TOPICS, period, own="own_"))
            if stage == "affinity" and self.config["affinity"]["per_period"]:
                targets.append(format_path(paths.CROSS_TABLE, period))
        return targets


def choose_detection_threads(bylines_path: str, core_count: int | None) -> int:
    """Periods side by side use the cores better than one job that waits for all of them."""
    if estimate_megabytes([bylines_path]) <= MIN_PARALLEL_BYLINES_MB:
        return 1
    return min(FOLD_COUNT, max(1, (core_count or 2 * FOLD_COUNT) // 2))


def estimate_megabytes(input_paths: Iterable[str]) -> float:
    """A group of jobs is sized before its own files exist. A table of the corpus stands in."""
    candidates = (map(Path, [path, paths.AUTHORSHIPS, paths.RECORDS]) for path in input_paths)
    files = (next(filter(Path.exists, some), None) for some in candidates)
    return sum(file.stat().st_size for file in files if file) / 2**20
