# In: each named period's bylines, communities, replicates, names and topics.
# Out: a report on each pair of consecutive periods for each method, lineages and authors' roles.

from collegia.pipeline.plan import choose_detection_threads

SNAPSHOT_PATHS = [
    paths.NODES,
    paths.COMMUNITIES,
    paths.COMMUNITY_STATISTICS,
    paths.COMMUNITY_SUMMARY,
    paths.REPLICATES,
    paths.REPLICATE_STATUS,
]
PAIR_REPORT_PATHS = [paths.get_pair_report_path(method) for method in PLAN.methods]
PAIR_PERIODS = ["{source}", "{target}"]


rule permute_periods:
    input:
        format_paths([paths.BYLINES, paths.COMMUNITY_STATISTICS], PAIR_PERIODS),
    output:
        paths.DECOYS,
    log:
        "logs/permute_periods/{source}__{target}.log",
    benchmark:
        "logs/benchmarks/permute_periods/{source}__{target}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: lambda wildcards, input: choose_detection_threads(input[1], workflow.resource_settings.cores)
    resources:
        mem_mb=scale_resource(800, per_input_mb=250),
        runtime=scale_resource(10, per_input_mb=4),
    params:
        **describe_step("permute_periods"),
        counting=config["graphs"]["counting"],
        detection=PLAN.detection,
        matching_rule=config["diachronic"]["rule"],
    script:
        "../../scripts/run_step.py"


rule permute_cdlib:
    input:
        format_paths([paths.BYLINES], PAIR_PERIODS),
    output:
        paths.CDLIB_DECOYS,
    log:
        "logs/permute_cdlib/{source}__{target}/{method}.log",
    benchmark:
        "logs/benchmarks/permute_cdlib/{source}__{target}/{method}.tsv"
    conda:
        "../../envs/cdlib.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(1000, per_input_mb=500),
        runtime=scale_resource(30, per_input_mb=30),
    params:
        **describe_step("permute_cdlib"),
        arguments=lambda wildcards: PLAN.get_cdlib_arguments(wildcards.method),
        counting=config["graphs"]["counting"],
        seed=config["seed"],
        matching_rule=config["diachronic"]["rule"],
    script:
        "../../scripts/run_step.py"


rule match_periods:
    input:
        paths.AUTHORS,
        format_path(paths.TOPICS),
        format_paths(
            [*SNAPSHOT_PATHS, paths.COMMUNITY_NAMES, paths.COMMUNITY_TOPICS],
            PAIR_PERIODS,
        ),
        format_paths([paths.BYLINES], PAIR_PERIODS),
        paths.DECOYS,
        expand(paths.CDLIB_DECOYS, method=PLAN.cdlib_methods, allow_missing=True),
    output:
        *PAIR_REPORT_PATHS,
        paths.MATCHES,
        paths.EVENTS,
    log:
        "logs/match_periods/{source}__{target}.log",
    benchmark:
        "logs/benchmarks/match_periods/{source}__{target}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(400, per_input_mb=40),
        runtime=scale_resource(10, per_input_mb=0.05),
    params:
        **describe_step("match_periods"),
        methods=PLAN.methods,
        matching=PLAN.matching,
        cdlib_methods=PLAN.cdlib_methods,
        fdr=config["diachronic"]["fdr"],
    script:
        "../../scripts/run_step.py"


rule trace_lineages:
    input:
        paths.AUTHORS,
        paths.PHRASES,
        *format_whole_corpus(paths.TOPICS, paths.COMPARABLE_MIXTURES),
        expand_named_periods(*SNAPSHOT_PATHS, paths.COMMUNITY_PAPERS, paths.BYLINES),
        expand_pairs(paths.MATCHES, paths.EVENTS),
    output:
        paths.LINEAGES,
        paths.LINEAGE_COMMUNITIES,
    log:
        "logs/trace_lineages.log",
    benchmark:
        "logs/benchmarks/trace_lineages.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=30),
        runtime=scale_resource(10, per_input_mb=0.05),
    params:
        **describe_step("trace_lineages"),
        periods=list_named_periods,
        methods=PLAN.methods,
        matching=PLAN.matching,
    script:
        "../../scripts/run_step.py"


rule assign_roles:
    input:
        expand_named_periods(
            paths.NODES,
            paths.EDGES,
            paths.COMMUNITIES,
            paths.COMMUNITY_STATISTICS,
        ),
        expand_pairs(paths.MATCHES),
    output:
        paths.ROLES,
    log:
        "logs/assign_roles.log",
    benchmark:
        "logs/benchmarks/assign_roles.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(400, per_input_mb=50),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("assign_roles"),
        periods=list_named_periods,
        methods=PLAN.methods,
    script:
        "../../scripts/run_step.py"


rule diachronic:
    input:
        defer_until_periods(
            expand_pairs(*PAIR_REPORT_PATHS),
            paths.LINEAGES,
            paths.ROLES,
        ),
