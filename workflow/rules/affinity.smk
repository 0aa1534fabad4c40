# In: the corpus's papers, authors and phrases; and communities, for the cross-table.
# Out: the index that `experts` and `similar` read, and the affinity graph with its groups and
# missing collaborations: of the whole corpus and, on request, of each period and of the documents.

LINK_PATHS = [paths.AFFINITY_EDGES, paths.MISSING_COLLABORATIONS, paths.AFFINITY_SEARCH]
GROUP_PATHS = [paths.GROUPS, paths.GROUP_EDGES, paths.AFFINITY_SUMMARY]
LINK_SETTINGS = PLAN.select_settings("affinity", "neighbours", "missing", "min_similarity", "search")


rule index_papers:
    input:
        paths.PAPERS,
        paths.AUTHORS,
        paths.AUTHORSHIPS,
    output:
        *PLAN.index_paths,
    log:
        "logs/index_papers.log",
    benchmark:
        "logs/benchmarks/index_papers.tsv"
    conda:
        "../../envs/affinity.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=40),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("index_papers"),
        settings=quote_param(
            PLAN.select_settings("affinity", "profile", "embedding_model", "embedding_share")
        ),
        stop_words=quote_param(config["text"]["stop_words"]),
    script:
        "../../scripts/run_step.py"


rule embed_papers:
    input:
        paths.PAPERS,
    output:
        paths.INDEX_EMBEDDINGS,
    log:
        "logs/embed_papers.log",
    benchmark:
        "logs/benchmarks/embed_papers.tsv"
    conda:
        "../../envs/embeddings.yaml"
    threads: 8
    resources:
        mem_mb=scale_resource(3000, per_input_mb=30),
        runtime=scale_resource(30, per_input_mb=5),
    params:
        **describe_step("embed_papers"),
        settings=quote_param(PLAN.select_settings("affinity", "profile", "embedding_model")),
    script:
        "../../scripts/run_step.py"


rule link_profiles:
    input:
        *PLAN.index_paths,
        *PLAN.embedding_paths,
    output:
        *LINK_PATHS,
    log:
        "logs/link_profiles/{scope}affinity.log",
    benchmark:
        "logs/benchmarks/link_profiles/{scope}affinity.tsv"
    conda:
        "../../envs/affinity.yaml"
    threads: 8
    resources:
        mem_mb=scale_resource(700, per_input_mb=20),
        runtime=scale_resource(15, per_input_mb=0.1),
    params:
        **describe_step("link_profiles"),
        settings=LINK_SETTINGS,
    script:
        "../../scripts/run_step.py"


use rule link_profiles as link_documents with:
    output:
        *map(paths.get_document_path, LINK_PATHS),
    log:
        "logs/link_documents.log",
    benchmark:
        "logs/benchmarks/link_documents.tsv"
    params:
        **describe_step("link_profiles"),
        settings=LINK_SETTINGS,
        documents=True,


rule group_researchers:
    input:
        paths.INDEX_PAPERS,
        paths.INDEX_PEOPLE,
        paths.AUTHORSHIPS,
        paths.PHRASES,
        paths.AFFINITY_EDGES,
        paths.AFFINITY_SEARCH,
    output:
        paths.RESEARCHERS,
        *GROUP_PATHS,
    log:
        "logs/group_researchers/{scope}affinity.log",
    benchmark:
        "logs/benchmarks/group_researchers/{scope}affinity.tsv"
    conda:
        "../../envs/affinity.yaml"
    threads: 4
    resources:
        mem_mb=scale_resource(1000, per_input_mb=30),
        runtime=scale_resource(15, per_input_mb=0.1),
    params:
        **describe_step("group_researchers"),
        settings=quote_param(PLAN.select_settings("affinity", "grouping", "betweenness", "units")),
        seed=config["seed"],
        state=lambda wildcards: hash_setting_file(config["affinity"]["units"]),
    script:
        "../../scripts/run_step.py"


rule group_documents:
    input:
        paths.INDEX_PAPERS,
        paths.INDEX_PEOPLE,
        paths.PHRASES,
        *map(paths.get_document_path, [paths.AFFINITY_EDGES, paths.AFFINITY_SEARCH]),
    output:
        paths.DOCUMENTS,
        *map(paths.get_document_path, GROUP_PATHS),
    log:
        "logs/group_documents.log",
    benchmark:
        "logs/benchmarks/group_documents.tsv"
    conda:
        "../../envs/affinity.yaml"
    threads: 4
    resources:
        mem_mb=scale_resource(1000, per_input_mb=30),
        runtime=scale_resource(15, per_input_mb=0.1),
    params:
        **describe_step("group_documents"),
        settings=quote_param(PLAN.select_settings("affinity", "grouping", "betweenness")),
        seed=config["seed"],
    script:
        "../../scripts/run_step.py"


rule cross_groups:
    input:
        paths.RESEARCHERS,
        lambda wildcards: format_path(paths.COMMUNITIES, get_scope_period(wildcards.scope)),
    output:
        paths.CROSS_TABLE,
    log:
        "logs/cross_groups/{scope}affinity.log",
    benchmark:
        "logs/benchmarks/cross_groups/{scope}affinity.tsv"
    conda:
        "../../envs/affinity.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(400, per_input_mb=20),
        runtime=scale_resource(5),
    params:
        **describe_step("cross_groups"),
    script:
        "../../scripts/run_step.py"


rule affinity:
    input:
        defer_until_periods(
            PLAN.index_paths,
            PLAN.embedding_paths,
            format_whole_corpus(*LINK_PATHS, *GROUP_PATHS, paths.RESEARCHERS, paths.CROSS_TABLE),
            rules.group_documents.output if config["affinity"]["documents"] else [],
            expand_stage("affinity"),
        ),
