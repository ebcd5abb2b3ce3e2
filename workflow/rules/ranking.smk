from pipeline_steps.metrics.catalog import requirements
from pipeline_steps.systems.kinds import file_of_kind
from pipeline_steps.systems.ranked import candidate_metrics, candidate_scoring, guidance_of

RANKED = one_of(name for name, system in plan.systems.items() if system.row.ranked)
guided_by = lambda option: shard(of_system(lambda system: guidance_of(system).get(option)))
unranked_model = of_system(lambda system: files([system.training.path] if system.training else []))
reward_needs = lambda system: requirements(candidate_metrics(system), candidate_scoring(system))
reward_models = of_system(
    lambda system: [*reward_needs(system).models, NAME_TAGGER if reward_needs(system).spacy else None]
)
for system in plan.systems.values():
    if system.row.ranked:
        directives.fetch(*reward_needs(system).models)


rule draft_candidates:
    """Several summaries of each training document, by the model that is to be ranked."""
    input:
        documents=shard("documents"),
        model=unranked_model,
        entities=guided_by("entities"),
        qa_pairs=guided_by("qa_pairs"),
        oracle_labels=guided_by("oracle_labels"),
        models=pretrained(of_system(lambda system: [system.row.checkpoint, NAME_TAGGER])),
    output:
        "<results>/draft_candidates/{ranked}/{shard}.parquet",
    log:
        "<logs>/draft_candidates/{ranked}/{shard}.log",
    wildcard_constraints:
        ranked=RANKED,
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS
    resources:
        **gpu_job(COMPUTE),
    params:
        step=step(
            "draft_candidates",
            kind=of_system(lambda system: system.row.kind_name),
            checkpoint=of_system(lambda system: system.row.checkpoint),
            options=of_system(lambda system: system.options or None),
            settings=setting("ranking.candidates"),
            decoding=setting("ranking.decoding"),
            seed=setting("seed"),
            code=of_system(lambda system: file_of_kind(system.row.kind_name)),
            unused_code=of_system(lambda system: system.unused_code),
        ),
    shell:
        RUN_STEP


rule candidates:
    """Each of them, with its scores by the reward's metrics."""
    input:
        documents=shard("documents"),
        drafts="<results>/draft_candidates/{ranked}/{shard}.parquet",
        models=pretrained(reward_models),
    output:
        "<results>/candidates/{ranked}/{shard}.parquet",
    log:
        "<logs>/candidates/{ranked}/{shard}.log",
    wildcard_constraints:
        ranked=RANKED,
    conda:
        ENVIRONMENT
    threads: of_system(lambda system: SHARD_THREADS if reward_needs(system).gpu else 1)
    resources:
        **either_job(COMPUTE, of_system(lambda system: reward_needs(system).gpu)),
    params:
        step=step(
            "candidates",
            metrics=of_system(candidate_metrics),
            settings=of_system(candidate_scoring),
            code=of_system(lambda system: reward_needs(system).code),
        ),
    shell:
        RUN_STEP


rule train_ranked:
    """The finished model, trained further to give its better candidates the higher probability."""
    input:
        documents=trains_on("documents"),
        entities=trains_on("entities"),
        qa_pairs=trains_on("qa_pairs"),
        oracle_labels=trains_on("oracle_labels"),
        candidates=trains_on("candidates"),
        model=unranked_model,
        models=pretrained(of_system(lambda system: system.row.checkpoint), reward_models),
    output:
        directory("<results>/models/{ranked}"),
    log:
        "<logs>/models/{ranked}.log",
    wildcard_constraints:
        ranked=one_of(plan.models_of("train_ranked")),
    conda:
        ENVIRONMENT
    threads: COMPUTE.threads * COMPUTE.training_gpus
    resources:
        **training_job(COMPUTE),
    params:
        step=step(
            "train_ranked",
            kind=of_system(lambda system: system.row.kind_name),
            checkpoint=of_system(lambda system: system.row.checkpoint),
            options=of_system(lambda system: system.options or None),
            settings=trained_with("settings"),
            metrics=of_system(candidate_metrics),
            scoring=of_system(candidate_scoring),
            seed=trained_with("seed"),
            compute=COMPUTE,
            code=of_system(lambda system: [file_of_kind(system.row.kind_name), *reward_needs(system).code]),
            unused_code=of_system(lambda system: system.unused_code),
        ),
    shell:
        RUN_STEP
