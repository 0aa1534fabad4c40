"""`collegia run`: the workflow, from any directory."""

from argparse import ArgumentParser, Namespace

from collegia.cli.options import (
    add_directory_argument,
    add_settings_arguments,
    read_settings_options,
)
from collegia.pipeline.plan import STAGES


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Whatever follows `--` goes to Snakemake, as in `collegia run -- --dry-run`."
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="files, directories, globs or archives (default: DIR's saved inputs, else the demo)",
    )
    add_directory_argument(parser)
    parser.add_argument("--periods", metavar="LIST", help="such as 2000-2005,2006-2010, or auto")
    add_settings_arguments(parser)
    parser.add_argument(
        "--reset", action="store_true", help="start from the defaults, not DIR's saved settings"
    )
    parser.add_argument(
        "--only",
        metavar="STAGE[,STAGE]",
        help=f"build these stages and what they need: {', '.join(STAGES)}",
    )
    parser.add_argument("--period", metavar="NAME", help="build one period")
    parser.add_argument(
        "--force", action="store_true", help="rebuild the period, or all, even if up to date"
    )
    parser.add_argument(
        "-c", "--cores", type=_parse_cores, metavar="N", help="a number, or all (default)"
    )
    parser.add_argument("--profile", metavar="P", help="laptop, slurm, or any Snakemake profile")


def _parse_cores(text: str) -> int | None:
    return None if text == "all" else int(text)


def run(arguments: Namespace) -> None:
    from collegia.pipeline.request import Request, execute_request

    settings = read_settings_options(arguments)
    if arguments.periods:
        settings["periods"] = arguments.periods
    execute_request(
        Request(
            directory=arguments.directory,
            inputs=arguments.inputs,
            settings=settings,
            stages=arguments.only.split(",") if arguments.only else [],
            period=arguments.period,
            reset=arguments.reset,
            force=arguments.force,
            cores=arguments.cores,
            profile=arguments.profile,
            snakemake_arguments=arguments.snakemake_arguments,
        )
    )
