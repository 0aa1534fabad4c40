"""What `collegia run` was asked for, turned into a configuration and Snakemake's arguments."""

import contextlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from collegia._utils.storage import write_text
from collegia.config.files import make_paths_absolute
from collegia.config.periods import WHOLE_CORPUS, normalize_period_name
from collegia.config.schema import Config
from collegia.config.validation import merge_settings, resolve_config
from collegia.errors import UserError
from collegia.locations import PIPELINE
from collegia.outputs.invalidation import remove_outdated_results
from collegia.outputs.manifest import Manifest
from collegia.outputs.saved_settings import SavedSettings, make_paths_relative
from collegia.pipeline.input_state import check_files
from collegia.pipeline.lock import lock_directory
from collegia.pipeline.plan import PERIOD_STAGES, STAGES
from collegia.pipeline.summary import format_summary
from collegia.tables.paths import EDGES, PERIOD_MARKER, format_path

PROFILES = PIPELINE / "config" / "profiles"
DRY_RUN_OPTIONS = {"-n", "--dry-run", "--dryrun"}


@dataclass(frozen=True)
class Request:
    directory: Path
    inputs: Sequence[str] = ()
    settings: Config = field(default_factory=dict)
    stages: Sequence[str] = ()
    period: str | None = None
    reset: bool = False
    force: bool = False
    cores: int | None = None
    profile: str | None = None
    snakemake_arguments: Sequence[str] = ()


def execute_request(request: Request) -> None:
    """Run the workflow and print its summary. Nothing is written for an invalid request."""
    saved = SavedSettings(request.directory)
    settings, inherited = _merge_settings(request, saved)
    config = resolve_config(settings)
    check_files(config)
    stages = [_validate_stage(name) for name in request.stages]
    period = _validate_period(request.period, config) if request.period else None
    targets = _list_period_targets(period, stages) if period else stages
    if targets:
        targets = [*targets, "provenance"]
    options = [*_build_options(request, period), *request.snakemake_arguments]

    # Snakemake takes a second to import, which a refusal need not wait for.
    from collegia.pipeline.launch import launch_snakemake

    is_dry_run = bool(DRY_RUN_OPTIONS.intersection(options))
    if not is_dry_run:
        saved.check_writable(settings)
    if inherited:
        print(inherited, file=sys.stderr)
    request.directory.mkdir(parents=True, exist_ok=True)
    config_text = json.dumps(make_paths_relative(settings, request.directory))
    with contextlib.chdir(request.directory):
        if not is_dry_run:
            lock_directory(Path())
            saved.write_settings(settings)
        config_path = Path(".snakemake/collegia", "dry-run.json" if is_dry_run else "config.json")
        write_text(config_text, config_path)
        if launch_snakemake(config_path.absolute(), targets, options):
            # Snakemake calls no handler when nothing is left to build.
            if not (targets or request.snakemake_arguments):
                remove_outdated_results(Manifest())
            print(format_summary(config, stages, period))


def _merge_settings(request: Request, saved: SavedSettings) -> tuple[Config, str]:
    """Return the request's changes over the saved settings, and a line on those that still apply.

    `reset` keeps only the saved inputs, so that it never replaces a corpus with the demo.
    """
    inputs = make_paths_absolute({"inputs": list(request.inputs)}) if request.inputs else {}
    changes = merge_settings(request.settings, inputs)
    if request.reset:
        base = {} if "inputs" in changes else {"inputs": saved.read_settings().get("inputs", [])}
    else:
        base = saved.read_settings()
    return merge_settings(base, changes), saved.describe_inherited(base, changes)


def _validate_stage(name: str) -> str:
    stage = name.strip().lower()
    if stage not in STAGES:
        hint = "".join(f"Did you mean {match}? " for match in get_close_matches(stage, STAGES, n=1))
        raise UserError(f"--only: {name} is not a stage. {hint}The stages are {', '.join(STAGES)}.")
    return stage


def _validate_period(text: str, config: Config) -> str:
    if text == WHOLE_CORPUS:
        return text
    name = normalize_period_name(text)
    if isinstance(config["periods"], list) and name not in config["periods"]:
        raise UserError(
            f"--period: {name} is not among the periods ({', '.join(config['periods'])}). "
            "Add it with --periods."
        )
    return name


def _list_period_targets(period: str, stages: Sequence[str]) -> list[str]:
    if other_stages := [stage for stage in stages if stage not in PERIOD_STAGES]:
        raise UserError(
            f"--period: {other_stages[0]} is not built one period at a time. "
            f"Omit --period, or choose among {', '.join(PERIOD_STAGES)}."
        )
    return [format_path(PERIOD_MARKER, period, stage=stage) for stage in stages or ["period"]]


def _build_options(request: Request, period: str | None) -> list[str]:
    options = []
    if request.cores is not None and request.cores < 1:
        raise UserError("--cores must be 1 or more.")
    if request.cores or not request.profile:
        options += ["--cores", str(request.cores or "all")]
    if request.profile:
        options += ["--profile", _find_profile(request.profile)]
    if request.force and period:
        # Everything else in a period follows from its graph.
        options += ["--forcerun", format_path(EDGES, period)]
    elif request.force:
        options += ["--forceall"]
    return options


def _find_profile(name: str) -> str:
    """A profile is the user's directory, one of ours, or one that Snakemake knows by name."""
    for candidate in (Path(name), PROFILES / name):
        if candidate.is_file() or any(candidate.glob("*.yaml")):
            return str(candidate.resolve())
    return name
