from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.systems.kinds import file_of_kind
from pipeline_steps.systems.ranked import final_training

GUIDANCE = ("entities", "qa_pairs", "oracle_labels", "all_documents")
FAITHFUL_CODE = ("summarizing.guard", "summarizing.support", "summarizing.vetting", "checking")
FAITHFUL_MODELS = (NAME_TAGGER, NliSettings.model)
reads = lambda name: shard(of_system(lambda system: [table for table in system.reads if table.startswith(name)]))
trained_model = of_system(lambda system: files([final.path] if (final := final_training(system)) else []))
is_faithful = lambda system: bool(system.decoding and system.decoding.faithful)
file_of = lambda wildcards: plan.systems[wildcards.system].reads_file(split_of_job(wildcards))


rule generate:
    """A system's summaries. Its kind, in pipeline_steps/systems/, says which inputs it needs."""
    input:
        documents=shard("documents"),
        model=trained_model,
        entities=reads("entities"),
        qa_pairs=reads("qa_pairs"),
        oracle_labels=reads("oracle_labels"),
        tables=shard(of_system(lambda system: [table for table in system.reads if not table.startswith(GUIDANCE)])),
        all_documents=shard(of_system(lambda system: "documents" if "all_documents" in system.reads else None)),
        models=pretrained(
            of_system(lambda system: [system.row.checkpoint, *(FAITHFUL_MODELS if is_faithful(system) else ())])
        ),
    output:
        "<results>/summaries{suffix}/{system}/{shard}.parquet",
    log:
        "<logs>/summaries{suffix}/{system}/{shard}.log",
    wildcard_constraints:
        system=one_of(plan.systems),
    conda:
        ENVIRONMENT
    threads: of_system(lambda system: SHARD_THREADS if system.uses_gpu else 1)
    resources:
        **either_job(COMPUTE, of_system(lambda system: system.uses_gpu)),
    params:
        step=step(
            "generate",
            kind=of_system(lambda system: system.row.kind_name),
            checkpoint=of_system(lambda system: system.row.checkpoint),
            settings=of_system(lambda system: system.decoding),
            options=lambda wildcards: plan.systems[wildcards.system].options_for(split_of_job(wildcards)),
            sources=file_of,
            code=of_system(lambda system: file_of_kind(system.row.kind_name)),
            unused_code=of_system(
                lambda system: ["ranking", *system.unused_code, *([] if is_faithful(system) else FAITHFUL_CODE)]
            ),
        ),
    shell:
        RUN_STEP


rule probe:
    """A trained model's answers to its questions, and its margin over the language model."""
    input:
        documents=shard("documents"),
        model=trained_model,
        entities=reads("entities"),
        qa_pairs=reads("qa_pairs"),
        lm_probs=shard(of_system(lambda system: {"lm_probs"}.intersection(system.probed_with or ()))),
        models=pretrained(CONFIG.entities.spacy_model),
    output:
        "<results>/probes{suffix}/{system}/{shard}.parquet",
    log:
        "<logs>/probes{suffix}/{system}/{shard}.log",
    wildcard_constraints:
        system=one_of(plan.systems),
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS
    resources:
        **gpu_job(COMPUTE),
    params:
        step=step("probe", entity_settings=CONFIG.entities),
    shell:
        RUN_STEP
