"""Running the pipeline, and reading input files, from Python."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from collegia._utils.storage import PathLike, hash_file
from collegia.api.results import Results, open_results
from collegia.config.files import make_paths_absolute
from collegia.config.validation import resolve_config
from collegia.errors import USER_ERROR_STATUS, RunFailedError, UserError
from collegia.io.format import ReadOptions
from collegia.io.formats import stored_records
from collegia.io.reader import read_record_table
from collegia.outputs.saved_settings import SavedSettings, read_config_file
from collegia.pipeline.process import PIPE_VARIABLE, ParentPipe
from collegia.tables.records import RECORDS

type Inputs = PathLike | Iterable[PathLike] | pd.DataFrame
type Settings = PathLike | Mapping[str, Any] | None

# Hidden, so that a run whose input is the whole directory does not read it.
FRAME_DIRECTORY = ".collegia"
ERROR_PREFIX = "Error: "


def run(
    inputs: Inputs | None = None,
    directory: PathLike = ".",
    *,
    config: Settings = None,
    only: str | Sequence[str] | None = None,
    cores: int | None = None,
    reset: bool = False,
) -> Results:
    """Run the pipeline, as `collegia run` does, and return its results.

    Only what is out of date is rebuilt. The work runs in other processes, so a script needs no main
    guard, and progress goes to `sys.stderr`.

    Parameters
    ----------
    inputs
        Files, directories, globs or archives; or a DataFrame with the columns of a table of
        papers, which is stored in `directory`. By default, the inputs saved in `directory`, or
        else the demo.
    directory
        Where `results/`, `logs/` and `collegia.yaml` are written.
    config
        Settings, with nested or dotted keys, or the path of a configuration file. They apply over
        those saved in `directory`.
    only
        The stages to build, with what they need. By default, all.
    cores
        The number of cores to use. By default, all.
    reset
        Start from the default settings, not the saved ones.

    Raises
    ------
    UserError
        For an error in the inputs or the settings.
    RunFailedError
        If a step fails for another reason.
    """
    directory = Path(directory).absolute()
    settings = _load_settings(config)
    resolve_config(settings)  # Refuse bad settings before anything is written.
    if isinstance(inputs, pd.DataFrame):
        inputs = _store_frame(inputs, directory / FRAME_DIRECTORY)
    if inputs is not None:
        settings |= make_paths_absolute({"inputs": _list_paths(inputs)})
    arguments = ["--directory", str(directory), *(["--reset"] if reset else [])]
    if only:
        arguments += ["--only", only if isinstance(only, str) else ",".join(only)]
    if cores is not None:
        arguments.append(f"--cores={cores}")
    with tempfile.TemporaryDirectory() as scratch:
        config_path = Path(scratch, "config.json")
        config_path.write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")
        _run_command([*arguments, "--config", str(config_path)])
    _remove_unused_frames(directory)
    return open_results(directory)


def read_records(inputs: Inputs, *, config: Settings = None, cores: int = 1) -> pd.DataFrame:
    """Read publications from files, as `collegia read` does: duplicates are not merged.

    What could not be read is logged as warnings. `run` accepts the result, filtered or not.

    Parameters
    ----------
    inputs
        Files, directories, globs or archives, in any supported format.
    config
        Settings, of which `columns` applies.
    cores
        The number of processes that read large inputs.

    Returns
    -------
    pandas.DataFrame
        One row per record, with the columns of the table `records`. `authors` holds a list of
        dictionaries, and `year` is a nullable integer.

    Raises
    ------
    UserError
        If an input does not exist, or none holds a record.
    """
    options = ReadOptions(resolve_config(_load_settings(config))["columns"])
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(inputs, pd.DataFrame):
            inputs = _store_frame(inputs, Path(scratch))
        table = read_record_table(_list_paths(inputs), options, cores)
    records = table.drop_columns(["keywords", "authors"]).to_pandas().astype({"year": "Int32"})
    lists = {name: pd.Series(table[name].to_pylist()) for name in ("keywords", "authors")}
    return records.assign(**lists)[table.column_names]


def _load_settings(config: Settings) -> dict[str, Any]:
    if config is None or isinstance(config, Mapping):
        return make_paths_absolute(json.loads(json.dumps(dict(config or {}), default=_to_json)))
    return read_config_file(Path(config))


def _to_json(value: Any) -> Any:
    """Convert paths, numpy values, sets and ranges, which settings may hold."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else sorted(value)


def _list_paths(inputs: PathLike | Iterable[PathLike]) -> list[str]:
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not paths:
        # An empty glob in the caller's code must not start the demo.
        raise UserError("`inputs` is empty. Pass at least one path, or a DataFrame.")
    return [os.path.expanduser(path) for path in paths]  # noqa: PTH111 (accepts `~$a.xlsx`)


def _store_frame(frame: pd.DataFrame, directory: Path) -> Path:
    """Write `frame` as an archive named by its hash, so that equal rows rerun nothing."""
    if frame.empty:
        raise UserError("The DataFrame of inputs has no rows or no columns.")
    directory.mkdir(parents=True, exist_ok=True)
    scratch = directory / f"partial-{os.getpid()}.zip"
    with ZipFile(scratch, "w") as archive:
        for name, table in _convert_frame(frame):
            pq.write_table(table, content := io.BytesIO())
            archive.writestr(ZipInfo(name), content.getvalue())
    return scratch.replace(directory / _get_frame_name(scratch))


def _convert_frame(frame: pd.DataFrame) -> list[tuple[str, pa.Table]]:
    """Return the frame as named tables: for the result of `read_records`, one per source file."""
    if set(RECORDS.columns) <= set(frame.columns):
        with suppress(pa.ArrowException):  # The caller has replaced a column with another type.
            sources = frame.groupby("source", dropna=False)
            return [
                (
                    f"{index:06} {Path(str(source)).name}{stored_records.SUFFIX}",
                    pa.Table.from_pandas(rows, RECORDS.schema, preserve_index=False),
                )
                for index, (source, rows) in enumerate(sources)
            ]
    named_levels = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(named_levels) if named_levels else frame
    columns = [_convert_column(column) for _, column in frame.items()]
    return [("papers.parquet", pa.table(columns, list(map(str, frame.columns))))]


def _convert_column(column: pd.Series) -> pa.Array:
    try:
        return pa.array(column, from_pandas=True)
    except pa.ArrowException:
        # Cells of mixed types are read as a spreadsheet's are: as text, and lists as literals.
        return pa.array(column.map(str, na_action="ignore"), pa.string(), from_pandas=True)


def _get_frame_name(file: Path) -> str:
    return f"dataframe-{hash_file(file)[:16]}.zip"


def _remove_unused_frames(directory: Path) -> None:
    inputs = set(map(Path, SavedSettings(directory).read_settings().get("inputs", [])))
    for file in (directory / FRAME_DIRECTORY).glob("dataframe-*.zip"):
        if file not in inputs and file.name == _get_frame_name(file):
            file.unlink()


def _run_command(arguments: list[str]) -> None:
    """Snakemake changes the working directory, signal handlers and logging, so it runs apart."""
    command = [sys.executable, "-P", "-m", "collegia", "run", *arguments]
    options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    error_lines: list[str] = []
    with closing(ParentPipe()) as pipe:
        environment = os.environ | {"PYTHONUTF8": "1", PIPE_VARIABLE: pipe.path}
        with subprocess.Popen(
            command, env=environment, encoding="utf-8", errors="replace", **options
        ) as process:
            try:
                for line in process.stdout or ():
                    if error_lines or line.startswith(ERROR_PREFIX):
                        error_lines.append(line)
                    else:
                        sys.stderr.write(line)
            except KeyboardInterrupt:
                process.send_signal(signal.SIGINT)
                process.communicate()
                raise
    if process.returncode:
        message = re.sub(f"^{ERROR_PREFIX}", "", "".join(error_lines)).strip()
        error_type = UserError if process.returncode == USER_ERROR_STATUS else RunFailedError
        raise error_type(message or f"`collegia run` exited with status {process.returncode}.")
