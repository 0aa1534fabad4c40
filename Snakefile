from snakemake.utils import min_version

from collegia.pipeline.workflow_run import WorkflowRun
from collegia.locations import PIPELINE

min_version("9.27")


configfile: PIPELINE / "config/config.yaml"


RUN = WorkflowRun(workflow, config)
config = RUN.config


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/graphs.smk"
include: "workflow/rules/communities.smk"
include: "workflow/rules/topics.smk"
include: "workflow/rules/diachronic.smk"
include: "workflow/rules/affinity.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/periods.smk"
include: "workflow/rules/provenance.smk"


rule all:
    input:
        [getattr(rules, stage).input for stage in STAGES],
        rules.provenance.input,
    default_target: True


RUN.check_directory()


onstart:
    RUN.start_run()


onsuccess:
    RUN.report_success()


onerror:
    RUN.report_failure()
