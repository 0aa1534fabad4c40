# In: the user's files, or the demo corpus if there are none.
# Out: papers without duplicates, their authors, words and phrases, and the ingestion report.


rule generate_demo:
    output:
        paths.DEMO_CORPUS,
        paths.DEMO_TRUTH,
    log:
        "logs/generate_demo.log",
    benchmark:
        "logs/benchmarks/generate_demo.tsv"
    localrule: True
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(300),
        runtime=scale_resource(5),
    params:
        **describe_step("generate_demo"),
        seed=config["seed"],
    script:
        "../../scripts/run_step.py"


rule read_inputs:
    input:
        [] if config["inputs"] else paths.DEMO_CORPUS,
    output:
        paths.RECORDS,
        paths.FILES,
    log:
        "logs/read_inputs.log",
    benchmark:
        "logs/benchmarks/read_inputs.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 8
    resources:
        mem_mb=scale_resource(1400),
        runtime=scale_resource(60),
    params:
        **describe_step("read_inputs"),
        inputs=quote_param(config["inputs"]),
        columns=quote_param(config["columns"]),
        state=lambda wildcards: RUN.input_hash,
    script:
        "../../scripts/run_step.py"


rule merge_papers:
    input:
        paths.RECORDS,
        paths.FILES,
    output:
        paths.PAPERS,
        paths.MENTIONS,
        paths.INGESTION_REPORT,
    log:
        "logs/merge_papers.log",
    benchmark:
        "logs/benchmarks/merge_papers.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=25),
        runtime=scale_resource(10, per_input_mb=0.1),
    params:
        **describe_step("merge_papers"),
        exclude=quote_param(sorted(config["exclude"])),
    script:
        "../../scripts/run_step.py"


rule identify_authors:
    input:
        paths.PAPERS,
        paths.MENTIONS,
    output:
        paths.AUTHORS,
        paths.AUTHORSHIPS,
        paths.REVIEW,
        paths.REVIEW_CSV,
    log:
        "logs/identify_authors.log",
    benchmark:
        "logs/benchmarks/identify_authors.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=40),
        runtime=scale_resource(10, per_input_mb=0.1),
    params:
        **describe_step("identify_authors"),
        settings=quote_param(config["authors"]),
        state=lambda wildcards: [
            hash_setting_file(config["authors"][name]) for name in ("thesaurus", "roster")
        ],
    script:
        "../../scripts/run_step.py"


rule tokenise:
    input:
        paths.PAPERS,
    output:
        paths.VOCABULARY,
        paths.TOKENS,
    log:
        "logs/tokenise.log",
    benchmark:
        "logs/benchmarks/tokenise.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(500, per_input_mb=25),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("tokenise"),
        settings=quote_param(config["text"]),
        state=lambda wildcards: hash_setting_file(config["text"]["vocabulary"]),
    script:
        "../../scripts/run_step.py"


rule find_phrases:
    input:
        paths.PAPERS,
    output:
        paths.PHRASES,
    log:
        "logs/find_phrases.log",
    benchmark:
        "logs/benchmarks/find_phrases.tsv"
    conda:
        "../../envs/corpus.yaml"
    threads: 1
    resources:
        mem_mb=scale_resource(600, per_input_mb=25),
        runtime=scale_resource(10, per_input_mb=0.02),
    params:
        **describe_step("find_phrases"),
        stop_words=quote_param(config["text"]["stop_words"]),
    script:
        "../../scripts/run_step.py"


rule corpus:
    input:
        rules.merge_papers.output,
        rules.identify_authors.output,
        rules.tokenise.output,
        rules.find_phrases.output,
