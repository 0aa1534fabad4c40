# What the rules of every stage share: wildcards, paths over periods, and resources.

from itertools import pairwise

from collegia._utils.storage import read_json
from collegia.config.periods import NAME_PATTERN, WHOLE_CORPUS
from collegia.pipeline.fingerprint import describe_step
from collegia.pipeline.input_state import hash_setting_file
from collegia.pipeline.plan import STAGES, Plan, estimate_megabytes
from collegia.tables import paths
from collegia.tables.paths import format_path, get_scope_period

PLAN = Plan(config)


wildcard_constraints:
    period=f"{WHOLE_CORPUS}|{NAME_PATTERN}",
    source=NAME_PATTERN,
    target=NAME_PATTERN,
    method=r"[A-Za-z0-9_]+",
    scope=f"(?:periods/(?:{NAME_PATTERN})/)?",
    own="(?:own_)?",
    topic_count=r"\d+",


def list_named_periods(wildcards=None):
    """Unless the configuration lists the periods, they wait for the checkpoint."""
    if isinstance(config["periods"], list):
        return config["periods"]
    chosen = read_json(checkpoints.choose_periods.get().output[0])
    return [period["name"] for period in chosen["periods"]]


def list_all_periods(wildcards=None):
    return [*list_named_periods(), WHOLE_CORPUS]


def format_paths(templates, periods, **wildcards):
    return [format_path(path, period, **wildcards) for path in templates for period in periods]


def format_whole_corpus(*templates):
    return format_paths(templates, [WHOLE_CORPUS])


def expand_named_periods(*templates):
    return lambda wildcards: format_paths(templates, list_named_periods())


def expand_all_periods(*templates):
    return lambda wildcards: format_paths(templates, list_all_periods())


def expand_pairs(*templates):
    return lambda wildcards: [
        format_path(template, source=source, target=target)
        for template in templates
        for source, target in pairwise(list_named_periods())
    ]


def expand_stage(stage):
    return lambda wildcards: PLAN.list_period_targets(stage, list_all_periods())


def defer_until_periods(*inputs):
    """Hold back a target's inputs. A checkpoint makes Snakemake submit running groups again."""

    def list_inputs(wildcards):
        list_named_periods()
        return flatten([item(wildcards) if callable(item) else item for item in inputs])

    return list_inputs


def quote_param(value):
    """Snakemake would take braces in a user's text for wildcards, unless a function returns it."""
    return lambda wildcards: value


def scale_resource(base, per_input_mb=0):
    """Return a resource that grows with the job's input, and with every retry."""
    return lambda wildcards, input, attempt: int(
        (base + per_input_mb * estimate_megabytes(input)) * attempt
    )
