# In: the results of every earlier stage.
# Out: the layout, the explorer, figures, exports and the methods text. Snakemake would delete a
# `directory()` with the user's files in it, so figures and exports declare one file each, and the
# manifest tracks the rest.

COMMUNITY_PATHS = [
    paths.NODES,
    paths.EDGES,
    paths.COMMUNITIES,
    paths.COMMUNITY_STATISTICS,
    paths.COMMUNITY_SUMMARY,
    paths.COMMUNITY_NAMES,
]
TREND_PATHS = [paths.TOPIC_TRENDS, paths.YEARLY_TRENDS, paths.TREND_TESTS]
TOPIC_PATHS = format_whole_corpus(
    paths.TOPICS, paths.TOPIC_WORDS, paths.AUTHOR_TOPICS, *TREND_PATHS
)
AFFINITY_PATHS = format_whole_corpus(paths.RESEARCHERS, paths.GROUPS, paths.AFFINITY_EDGES)


rule lay_out_networks:
    input:
        expand_all_periods(*COMMUNITY_PATHS),
        paths.LINEAGE_COMMUNITIES,
        *AFFINITY_PATHS,
    output:
        paths.AUTHOR_POSITIONS,
        paths.GROUP_POSITIONS,
    log:
        "logs/lay_out_networks.log",
    benchmark:
        "logs/benchmarks/lay_out_networks.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=20),
        runtime=scale_resource(5, per_input_mb=0.02),
    params:
        **describe_step("lay_out_networks"),
        periods=list_named_periods,
        methods=PLAN.methods,
    script:
        "../../scripts/run_step.py"


rule build_explorer:
    input:
        expand_all_periods(*COMMUNITY_PATHS),
        expand_all_periods(paths.GRAPH_STATISTICS, paths.COMMUNITY_TOPICS, paths.STABILITY),
        paths.INGESTION_REPORT,
        paths.PERIODS,
        paths.GRAPH_COMPARISON,
        paths.PAPERS,
        paths.AUTHORS,
        paths.AUTHORSHIPS,
        *TOPIC_PATHS,
        expand_pairs(paths.MATCHES, paths.EVENTS),
        paths.LINEAGE_COMMUNITIES,
        *AFFINITY_PATHS,
        *format_whole_corpus(
            paths.AFFINITY_SUMMARY,
            paths.GROUP_EDGES,
            paths.MISSING_COLLABORATIONS,
        ),
        paths.AUTHOR_POSITIONS,
        paths.GROUP_POSITIONS,
    output:
        report(
            paths.EXPLORER,
            caption="../report/explorer.rst",
            category="Explorer",
            labels={"page": "explorer"},
        ),
    log:
        "logs/build_explorer.log",
    benchmark:
        "logs/benchmarks/build_explorer.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=8),
        runtime=scale_resource(5, per_input_mb=0.02),
    params:
        **describe_step("build_explorer"),
        periods=list_named_periods,
        methods=PLAN.methods,
        max_megabytes=config["report"]["max_megabytes"],
        fdr=config["diachronic"]["fdr"],
        is_synthetic=not config["inputs"],
    script:
        "../../scripts/run_step.py"


rule draw_figures:
    input:
        expand_all_periods(*COMMUNITY_PATHS),
        expand_pairs(paths.MATCHES, paths.EVENTS),
        paths.LINEAGE_COMMUNITIES,
        *format_whole_corpus(paths.TOPICS, *TREND_PATHS),
        paths.PERIODS,
        paths.AUTHOR_POSITIONS,
        paths.GROUP_POSITIONS,
    output:
        format_path(paths.FIGURE, name="alluvial"),
        report(
            directory(paths.REPORT_FIGURES),
            patterns=["{figure}.png"],
            caption="../report/figures.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
    log:
        "logs/draw_figures.log",
    benchmark:
        "logs/benchmarks/draw_figures.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=15),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("draw_figures"),
        fdr=config["diachronic"]["fdr"],
        periods=list_named_periods,
        methods=PLAN.methods,
    script:
        "../../scripts/run_step.py"


rule export_graphs:
    input:
        expand_all_periods(*COMMUNITY_PATHS, paths.BYLINES),
        paths.PAPERS,
        paths.AUTHORS,
        expand_pairs(paths.MATCHES),
        paths.LINEAGE_COMMUNITIES,
        *AFFINITY_PATHS,
        paths.AUTHOR_POSITIONS,
        paths.GROUP_POSITIONS,
    output:
        expand([paths.GEXF_EXPORT, paths.GRAPHML_EXPORT, paths.VOSVIEWER_EXPORT], name=WHOLE_CORPUS),
    log:
        "logs/export_graphs.log",
    benchmark:
        "logs/benchmarks/export_graphs.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=10),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("export_graphs"),
        periods=list_named_periods,
        methods=PLAN.methods,
    script:
        "../../scripts/run_step.py"


rule export_tables:
    input:
        expand_all_periods(*COMMUNITY_PATHS, paths.STABILITY, paths.COMMUNITY_TOPICS),
        paths.PAPERS,
        paths.AUTHORS,
        paths.AUTHORSHIPS,
        *TOPIC_PATHS,
        expand_pairs(paths.MATCHES, paths.EVENTS),
        paths.LINEAGE_COMMUNITIES,
        paths.ROLES,
        *AFFINITY_PATHS,
        *format_whole_corpus(paths.CROSS_TABLE, paths.MISSING_COLLABORATIONS),
    output:
        format_path(paths.CSV_EXPORT, name="papers"),
        paths.MAIN_EVENTS,
    log:
        "logs/export_tables.log",
    benchmark:
        "logs/benchmarks/export_tables.tsv"
    conda:
        "../../envs/report.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=10),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("export_tables"),
        fdr=config["diachronic"]["fdr"],
        periods=list_named_periods,
        methods=PLAN.methods,
    script:
        "../../scripts/run_step.py"


rule describe_methods:
    input:
        paths.INGESTION_REPORT,
        paths.PERIODS,
        expand_all_periods(paths.COMMUNITY_STATISTICS, paths.REPLICATE_STATUS),
        *format_whole_corpus(paths.TOPIC_FIT, paths.TREND_TESTS, paths.AFFINITY_SUMMARY),
        expand_pairs(paths.MAIN_PAIR_REPORT),
    output:
        paths.METHODS_TEXT,
    log:
        "logs/describe_methods.log",
    benchmark:
        "logs/benchmarks/describe_methods.tsv"
    localrule: True
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(200, per_input_mb=10),
        runtime=scale_resource(5),
    params:
        **describe_step("describe_methods"),
        config=quote_param(config),
        periods=list_all_periods,
    script:
        "../../scripts/run_step.py"


rule report:
    input:
        defer_until_periods(
            rules.build_explorer.output,
            rules.draw_figures.output,
            rules.export_graphs.output,
            rules.export_tables.output,
            rules.describe_methods.output,
        ),
