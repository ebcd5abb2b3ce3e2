supplied = lambda table: lambda wildcards: (
    files([f"supplied/{table}/{wildcards.split}"]) if getattr(getattr(CONFIG.supplied, table), wildcards.split) else []
)
RANKS = {"": "answer_ranks", "_oracle": "oracle_labels", "_random": "answer_ranks_random"}
# Training sees the oracle's pairs. Validation and test do only if the system is the oracle.
ranks = lambda wildcards: RANKS[wildcards.picker or ("_oracle" if wildcards.split == "train" else "")]


rule entities:
    """Sentences, named entities and noun chunks."""
    input:
        documents=shard("documents"),
        supplied_entities=supplied("entities"),
        supplied_pairs=supplied("qa_pairs"),
        models=pretrained(CONFIG.entities.spacy_model),
    output:
        "<results>/entities/{split}/{shard}.parquet",
    log:
        "<logs>/entities/{split}/{shard}.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step("entities", settings=CONFIG.entities),
    shell:
        RUN_STEP


rule oracle_labels:
    """Each candidate answer and sentence, scored against the reference."""
    input:
        documents=shard("documents"),
        entities=shard("entities"),
        models=pretrained(setting("model.backbone")),
    output:
        "<results>/oracle_labels{variant}/{split}/{shard}.parquet",
    log:
        "<logs>/oracle_labels{variant}/{split}/{shard}.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step(
            "oracle_labels",
            backbone=setting("model.backbone"),
            max_source_tokens=setting("model.max_source_tokens"),
            pairs=setting("qa.pairs"),
        ),
    shell:
        RUN_STEP


rule rank_answers:
    """The extractor's score for each candidate answer, or a random one."""
    input:
        documents=shard("documents"),
        entities=shard("entities"),
        extractor=lambda wildcards: [] if wildcards.picker else model("extractor")(wildcards),
        models=pretrained(setting("model.backbone")),
    output:
        "<results>/answer_ranks{picker}{variant}/{split}/{shard}.parquet",
    log:
        "<logs>/answer_ranks{picker}{variant}/{split}/{shard}.log",
    wildcard_constraints:
        picker="|_random",
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS
    resources:
        **gpu_job(COMPUTE),
    params:
        step=step(
            "rank_answers",
            backbone=setting("model.backbone"),
            max_source_tokens=setting("model.max_source_tokens"),
            seed=lambda wildcards: setting("seed")(wildcards) if wildcards.picker else None,
        ),
    shell:
        RUN_STEP


rule qa_pairs:
    """Questions about the best answers, kept if the answer comes back."""
    input:
        documents=shard("documents"),
        entities=shard("entities"),
        ranks=shard(ranks),
        models=pretrained(setting("qa.generator.model"), setting("qa.answerer.model")),
    output:
        "<results>/qa_pairs{picker}{variant}/{split}/{shard}.parquet",
    log:
        "<logs>/qa_pairs{picker}{variant}/{split}/{shard}.log",
    wildcard_constraints:
        picker="|_oracle|_random",
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS
    resources:
        **gpu_job(COMPUTE),
    params:
        step=step("qa_pairs", settings=setting("qa")),
    shell:
        RUN_STEP


rule supplied_pairs:
    """A user's own pairs, in their place."""
    input:
        entities=shard("entities"),
        supplied=supplied("qa_pairs"),
    output:
        "<results>/qa_pairs{variant}/{split}/{shard}.parquet",
    log:
        "<logs>/qa_pairs{variant}/{split}/{shard}.log",
    wildcard_constraints:
        split=one_of(split for split, file in vars(CONFIG.supplied.qa_pairs).items() if file),
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step("supplied_pairs"),
    shell:
        RUN_STEP


ruleorder: supplied_pairs > qa_pairs


rule lm_probs:
    """The language model's probability of each reference token."""
    input:
        documents=shard("documents"),
        lm=model("lm"),
    output:
        "<results>/lm_probs{variant}/{split}/{shard}.parquet",
    log:
        "<logs>/lm_probs{variant}/{split}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS
    resources:
        **gpu_job(COMPUTE),
    params:
        step=step("lm_probs"),
    shell:
        RUN_STEP
