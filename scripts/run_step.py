"""The script of every rule: it unpacks Snakemake's job, and calls the step in `params.step`."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from collegia.pipeline.job import Job, run_job
from collegia.pipeline.process import exit_with_parent, reduce_garbage_collection

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

exit_with_parent()
reduce_garbage_collection()
logging.captureWarnings(True)
# A log that cannot be written must not bury the cause under tracebacks of its own.
logging.raiseExceptions = False

job = Job(
    rule=snakemake.rule,
    wildcards=dict(snakemake.wildcards.items()),
    params=dict(snakemake.params.items()),
    inputs=list(snakemake.input),
    outputs=list(snakemake.output),
    log_path=Path(snakemake.log[0]),
    threads=snakemake.threads,
)
sys.exit(run_job(job))
