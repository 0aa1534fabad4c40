# In: the configuration and the user's files.
# Out: what the run was made from.

from snakemake.settings.types import DeploymentMethod

from collegia.pipeline.input_state import list_setting_files
from collegia.pipeline.software import get_package_versions


rule hash_inputs:
    output:
        paths.INPUT_HASHES,
    log:
        "logs/hash_inputs.log",
    benchmark:
        "logs/benchmarks/hash_inputs.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(1000),
        runtime=scale_resource(30),
    params:
        **describe_step("hash_inputs"),
        inputs=quote_param(config["inputs"]),
        state=lambda wildcards: RUN.input_hash,
    script:
        "../../scripts/run_step.py"


rule record_provenance:
    input:
        paths.INPUT_HASHES,
    output:
        paths.PROVENANCE,
    log:
        "logs/record_provenance.log",
    benchmark:
        "logs/benchmarks/record_provenance.tsv"
    localrule: True
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(200, per_input_mb=10),
        runtime=scale_resource(5),
    params:
        **describe_step("record_provenance"),
        config=quote_param(config),
        setting_files=quote_param(list_setting_files(config)),
        packages=lambda wildcards: get_package_versions(
            DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        ),
        state=lambda wildcards: list(map(hash_setting_file, list_setting_files(config))),
    script:
        "../../scripts/run_step.py"


rule provenance:
    input:
        rules.record_provenance.output,
