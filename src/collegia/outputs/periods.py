"""The periods that a run directory's results are about."""

from collegia.errors import UserError
from collegia.tables import paths
from collegia.tables.store import ResultStore


def read_period_names(store: ResultStore) -> list[str]:
    """Return the periods of the last run, or none if it stopped before choosing them."""
    if (names := _read_listed_periods(store)) is not None:
        return names
    if not store.get_path(paths.PERIODS).exists():
        return []
    return [period["name"] for period in store.read_json(paths.PERIODS)["periods"]]


def check_period(store: ResultStore, period: str) -> None:
    """Raise `UserError` for a period that the last run dropped or never had."""
    names = read_period_names(store)
    # Unless the periods are listed, `--period` builds any period.
    was_built_alone = any(
        store.get_path(paths.PERIOD_MARKER, period=period, stage="*").parent.glob("*.done")
    )
    if period not in names and not (was_built_alone and _read_listed_periods(store) is None):
        raise UserError(f"{period} is not among the run's periods: {', '.join(names)}.")


def _read_listed_periods(store: ResultStore) -> list[str] | None:
    if not store.get_path(paths.PROVENANCE).exists():
        return None
    setting = store.read_json(paths.PROVENANCE)["configuration"]["periods"]
    return setting if isinstance(setting, list) else None
