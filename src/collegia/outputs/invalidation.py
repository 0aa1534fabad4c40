"""Moving results that no longer follow from the inputs and settings to `results/outdated/`.

Snakemake rebuilds only what its targets need. After a partial or failed run, the other results
would pass for current ones.
"""

from collections.abc import Callable, Collection, Iterable

from collegia.outputs.manifest import LEGACY_JOB, JobRecord, Manifest, get_outdated_path
from collegia.tables.paths import DEMO_CORPUS, DEMO_TRUTH


def invalidate_results(
    manifest: Manifest,
    has_changed: Callable[[JobRecord], bool],
    current_paths: Collection[str] = (),
) -> None:
    """Move the outputs of each job that `has_changed`, and of the jobs that depend on them.

    `current_paths` are the outputs that Snakemake has accepted for this run, which stay.
    """
    retained = set(current_paths)
    candidates = [job for job in manifest.jobs.values() if job.rule]
    candidates = [job for job in candidates if retained.isdisjoint(job.outputs)]
    stale = list(filter(has_changed, candidates))
    if legacy := manifest.jobs.get(LEGACY_JOB):
        rebuilt = (file.path for job in manifest.jobs.values() if job.rule for file in job.files)
        legacy_retained = retained.union(rebuilt, _list_demo_files([legacy]))
        manifest.move_to_outdated([legacy], legacy_retained)
    stale = _add_dependents(stale, candidates)
    manifest.move_to_outdated(stale, set(_list_demo_files(stale)))


def remove_outdated_results(manifest: Manifest) -> None:
    manifest.remove_files(map(get_outdated_path, manifest.list_outdated()))


def _add_dependents(stale: list[JobRecord], candidates: list[JobRecord]) -> list[JobRecord]:
    closure = {job.name: job for job in stale}
    while stale:
        outputs = {path for job in stale for path in job.outputs}
        remaining = (job for job in candidates if job.name not in closure)
        stale = [job for job in remaining if not outputs.isdisjoint(job.inputs)]
        closure |= {job.name: job for job in stale}
    return list(closure.values())


def _list_demo_files(jobs: Iterable[JobRecord]) -> list[str]:
    """The demo corpus may be named as an input, so it is never moved."""
    paths = (file.path for job in jobs for file in job.files)
    return [path for path in paths if path in (DEMO_CORPUS, DEMO_TRUTH)]
