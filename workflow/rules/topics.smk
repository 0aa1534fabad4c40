# In: the corpus's words, phrases and authorships, and each period's edges and communities.
# Out: a topic model with its labelled topics and their trends, and the topics of authors, papers,
# edges and communities.


rule try_topic_count:
    input:
        paths.PAPERS,
        paths.TOKENS,
        paths.VOCABULARY,
        paths.AUTHORSHIPS,
    output:
        paths.TOPIC_COUNT_TRIAL,
    log:
        "logs/try_topic_count/{scope}topics/{topic_count}.log",
    benchmark:
        "logs/benchmarks/try_topic_count/{scope}topics/{topic_count}.tsv"
    conda:
        "../../envs/topics.yaml"
    threads: 2
    resources:
        mem_mb=scale_resource(1000, per_input_mb=20),
        runtime=scale_resource(30, per_input_mb=0.5),
    params:
        **describe_step("try_topic_count"),
        settings=PLAN.topic_trial_settings,
        seed=config["seed"],
    script:
        "../../scripts/run_step.py"


rule fit_topics:
    input:
        paths.PAPERS,
        paths.TOKENS,
        paths.VOCABULARY,
        paths.AUTHORSHIPS,
        expand(paths.TOPIC_COUNT_TRIAL, topic_count=PLAN.candidate_topic_counts, allow_missing=True),
    output:
        paths.WORD_EVIDENCE,
        paths.AUTHOR_EVIDENCE,
        paths.TOPIC_FIT,
    log:
        "logs/fit_topics/{scope}topics.log",
    benchmark:
        "logs/benchmarks/fit_topics/{scope}topics.tsv"
    conda:
        "../../envs/topics.yaml"
    threads: PLAN.topic_threads
    resources:
        mem_mb=scale_resource(1000, per_input_mb=20),
        runtime=scale_resource(30, per_input_mb=0.5),
    params:
        **describe_step("fit_topics"),
        settings=PLAN.topic_settings,
        seed=config["seed"],
    script:
        "../../scripts/run_step.py"


rule describe_topics:
    input:
        paths.WORD_EVIDENCE,
        paths.AUTHOR_EVIDENCE,
        paths.TOPIC_FIT,
        paths.PAPERS,
        paths.TOKENS,
        paths.VOCABULARY,
        paths.PHRASES,
    output:
        paths.TOPICS,
        paths.TOPIC_WORDS,
        paths.AUTHOR_TOPICS,
        paths.PAPER_TOPICS,
        paths.COMPARABLE_MIXTURES,
    log:
        "logs/describe_topics/{scope}topics.log",
    benchmark:
        "logs/benchmarks/describe_topics/{scope}topics.tsv"
    conda:
        "../../envs/topics.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(700, per_input_mb=15),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("describe_topics"),
        published=PLAN.has_published_interests,
    script:
        "../../scripts/run_step.py"


rule find_community_topics:
    input:
        lambda wildcards: format_paths(
            [paths.TOPIC_FIT, paths.AUTHOR_EVIDENCE],
            [wildcards.period if wildcards.own else WHOLE_CORPUS],
        ),
        paths.BYLINES,
        paths.EDGES,
        paths.COMMUNITIES,
    output:
        paths.PERIOD_AUTHOR_TOPICS,
        paths.EDGE_TOPICS,
        paths.COMMUNITY_TOPICS,
    log:
        "logs/find_community_topics/{own}{period}.log",
    benchmark:
        "logs/benchmarks/find_community_topics/{own}{period}.tsv"
    conda:
        "../../envs/topics.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=30),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("find_community_topics"),
        published=PLAN.has_published_interests,
    script:
        "../../scripts/run_step.py"


rule trace_topics:
    input:
        paths.PAPERS,
        paths.PERIODS,
        *format_whole_corpus(paths.TOPICS, paths.COMPARABLE_MIXTURES),
    output:
        paths.TOPIC_TRENDS,
        paths.YEARLY_TRENDS,
        paths.TREND_TESTS,
    log:
        "logs/trace_topics.log",
    benchmark:
        "logs/benchmarks/trace_topics.tsv"
    conda:
        "../../envs/topics.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(400, per_input_mb=5),
        runtime=scale_resource(5),
    params:
        **describe_step("trace_topics"),
        periods=list_all_periods,
        fdr=config["diachronic"]["fdr"],
        seed=config["seed"],
    script:
        "../../scripts/run_step.py"


rule topics:
    input:
        defer_until_periods(
            format_path(paths.TOPICS),
            rules.trace_topics.output,
            expand_stage("topics"),
        ),
