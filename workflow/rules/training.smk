rule train_extractor:
    """The model that picks answers where there is no reference."""
    input:
        documents=whole("documents"),
        entities=whole("entities"),
        oracle_labels=whole("oracle_labels"),
        models=pretrained(setting("model.backbone"), setting("extractor.encoder")),
    output:
        directory("<results>/models/extractor{variant}"),
    log:
        "<logs>/models/extractor{variant}.log",
    conda:
        ENVIRONMENT
    threads: COMPUTE.threads * COMPUTE.training_gpus
    resources:
        **training_job(COMPUTE),
    params:
        step=step(
            "train_extractor",
            backbone=setting("model.backbone"),
            max_source_tokens=setting("model.max_source_tokens"),
            pairs=setting("qa.pairs"),
            settings=setting("extractor"),
            seed=setting("seed"),
            compute=COMPUTE,
        ),
    shell:
        RUN_STEP


rule train_lm:
    """The language model that never sees a document."""
    input:
        documents=whole("documents"),
        models=pretrained(setting("model.backbone")),
    output:
        directory("<results>/models/lm{variant}"),
    log:
        "<logs>/models/lm{variant}.log",
    conda:
        ENVIRONMENT
    threads: COMPUTE.threads * COMPUTE.training_gpus
    resources:
        **training_job(COMPUTE),
    params:
        step=step(
            "train_lm",
            backbone=setting("model.backbone"),
            max_target_tokens=setting("model.max_target_tokens"),
            settings=setting("lm"),
            seed=setting("seed"),
            compute=COMPUTE,
        ),
    shell:
        RUN_STEP


rule train_summarizer:
    """FES, an ablation of it, or the plain backbone. systems/seq2seq.py says which inputs each needs."""
    input:
        documents=trains_on("documents"),
        entities=trains_on("entities"),
        qa_pairs=trains_on("qa_pairs"),
        lm_probs=trains_on("lm_probs"),
        oracle_labels=trains_on("oracle_labels"),
        extractor=trains_on("extractor"),
        models=pretrained(lambda wildcards: plan.training_of(wildcards).pretrained),
    output:
        directory("<results>/models/{model}"),
    log:
        "<logs>/models/{model}.log",
    wildcard_constraints:
        model=one_of(plan.models_of("train_summarizer")),
    conda:
        ENVIRONMENT
    threads: COMPUTE.threads * COMPUTE.training_gpus
    resources:
        **training_job(COMPUTE),
    params:
        step=step(
            "train_summarizer",
            model=trained_with("model"),
            fes=trained_with("fes"),
            settings=trained_with("settings"),
            seed=trained_with("seed"),
            compute=COMPUTE,
            entity_settings=trained_with("entity_settings"),
            qa_settings=trained_with("qa_settings"),
            unused_code=lambda wildcards: plan.training_of(wildcards).unused_code,
        ),
    shell:
        RUN_STEP


rule vocabulary:
    """The words that the unified systems know."""
    input:
        documents=whole("documents", ["train"]),
    output:
        directory("<results>/models/vocabulary{variant}"),
    log:
        "<logs>/models/vocabulary{variant}.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step("vocabulary", size=setting("unified.vocabulary")),
    shell:
        RUN_STEP


rule train_unified:
    """One of Hsu et al.'s training regimes, which systems/unified.py lists."""
    input:
        documents=trains_on("documents"),
        entities=trains_on("entities"),
        oracle_labels=trains_on("oracle_labels"),
        vocabulary=trains_on("vocabulary"),
        start=lambda wildcards: files(earlier.path for earlier in plan.training_of(wildcards).start),
    output:
        directory("<results>/models/{model}"),
    log:
        "<logs>/models/{model}.log",
    wildcard_constraints:
        model=one_of(plan.models_of("train_unified")),
    conda:
        ENVIRONMENT
    threads: COMPUTE.threads * COMPUTE.training_gpus
    resources:
        **training_job(COMPUTE),
    params:
        step=step(
            "train_unified",
            design=trained_with("design"),
            settings=trained_with("settings"),
            seed=trained_with("seed"),
            compute=COMPUTE,
        ),
    shell:
        RUN_STEP
