# In: the corpus's papers and authorships.
# Out: the periods, each period's graph, and a comparison of periods and years.


checkpoint choose_periods:
    input:
        paths.PAPERS,
    output:
        paths.PERIODS,
    log:
        "logs/choose_periods.log",
    benchmark:
        "logs/benchmarks/choose_periods.tsv"
    localrule: True
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(300),
        runtime=scale_resource(5),
    params:
        **describe_step("choose_periods"),
        setting=PLAN.period_setting,
    script:
        "../../scripts/run_step.py"


rule build_graph:
    input:
        paths.PAPERS,
        paths.AUTHORSHIPS,
    output:
        paths.BYLINES,
        paths.NODES,
        paths.EDGES,
        paths.GRAPH_STATISTICS,
    log:
        "logs/build_graph/{period}.log",
    benchmark:
        "logs/benchmarks/build_graph/{period}.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(1000, per_input_mb=10),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("build_graph"),
        counting=config["graphs"]["counting"],
        max_authors=config["graphs"]["max_authors"],
    script:
        "../../scripts/run_step.py"


rule summarise_graphs:
    input:
        paths.PERIODS,
        paths.PAPERS,
        format_path(paths.BYLINES),
        expand_named_periods(paths.NODES),
    output:
        paths.GRAPH_COMPARISON,
    log:
        "logs/summarise_graphs.log",
    benchmark:
        "logs/benchmarks/summarise_graphs.tsv"
    conda:
        "../../envs/graphs.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=5),
        runtime=scale_resource(10),
    params:
        **describe_step("summarise_graphs"),
    script:
        "../../scripts/run_step.py"


rule graphs:
    input:
        defer_until_periods(
            paths.GRAPH_COMPARISON,
            expand_stage("graphs"),
        ),
