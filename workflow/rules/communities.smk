# In: each period's bylines, and the corpus's phrases and author names.
# Out: each period's communities with their salient authors, papers, stability and names, the
# communities of its resampled papers, and a comparison of the methods.

from collegia.pipeline.plan import choose_detection_threads

CDLIB_PATHS = expand(paths.CDLIB_COMMUNITIES, method=PLAN.cdlib_methods, allow_missing=True)


rule run_cdlib:
    input:
        paths.BYLINES,
    output:
        paths.CDLIB_COMMUNITIES,
    log:
        "logs/run_cdlib/{period}/{method}.log",
    benchmark:
        "logs/benchmarks/run_cdlib/{period}/{method}.tsv"
    conda:
        "../../envs/cdlib.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(1000, per_input_mb=500),
        runtime=scale_resource(30, per_input_mb=30),
    params:
        **describe_step("run_cdlib"),
        arguments=lambda wildcards: PLAN.get_cdlib_arguments(wildcards.method),
        counting=config["graphs"]["counting"],
        seed=config["seed"],
        replicates=lambda wildcards: PLAN.count_replicates(wildcards.period),
    script:
        "../../scripts/run_step.py"


rule find_communities:
    input:
        paths.BYLINES,
        *CDLIB_PATHS,
    output:
        paths.COMMUNITIES,
        paths.COMMUNITY_SUMMARY,
        paths.COMMUNITY_PAPERS,
        paths.COMMUNITY_STATISTICS,
    log:
        "logs/find_communities/{period}.log",
    benchmark:
        "logs/benchmarks/find_communities/{period}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: lambda wildcards, input: choose_detection_threads(input[0], workflow.resource_settings.cores)
    resources:
        mem_mb=scale_resource(800, per_input_mb=200),
        runtime=scale_resource(10, per_input_mb=1),
    params:
        **describe_step("find_communities"),
        counting=config["graphs"]["counting"],
        detection=PLAN.detection,
        cdlib_methods=PLAN.cdlib_methods,
        published=PLAN.has_published_salience,
    script:
        "../../scripts/run_step.py"


rule resample_communities:
    input:
        paths.BYLINES,
        paths.COMMUNITIES,
        paths.COMMUNITY_STATISTICS,
        *CDLIB_PATHS,
    output:
        paths.REPLICATES,
        paths.REPLICATE_STATUS,
        paths.STABILITY,
    log:
        "logs/resample_communities/{period}.log",
    benchmark:
        "logs/benchmarks/resample_communities/{period}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: lambda wildcards, input: choose_detection_threads(input[0], workflow.resource_settings.cores)
    resources:
        mem_mb=scale_resource(800, per_input_mb=250),
        runtime=scale_resource(10, per_input_mb=2),
    params:
        **describe_step("resample_communities"),
        counting=config["graphs"]["counting"],
        detection=PLAN.detection,
        cdlib_methods=PLAN.cdlib_methods,
        methods=PLAN.methods,
        replicates=lambda wildcards: PLAN.count_replicates(wildcards.period),
        published=PLAN.has_published_salience,
    script:
        "../../scripts/run_step.py"


rule name_communities:
    input:
        paths.BYLINES,
        paths.COMMUNITIES,
        paths.COMMUNITY_SUMMARY,
        paths.COMMUNITY_PAPERS,
        paths.PHRASES,
        paths.AUTHORS,
    output:
        paths.COMMUNITY_NAMES,
    log:
        "logs/name_communities/{period}.log",
    benchmark:
        "logs/benchmarks/name_communities/{period}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=40),
        runtime=scale_resource(10, per_input_mb=0.05),
    params:
        **describe_step("name_communities"),
    script:
        "../../scripts/run_step.py"


rule communities:
    input:
        defer_until_periods(
            expand_stage("communities"),
        ),
