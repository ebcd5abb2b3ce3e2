from pipeline_steps.locations import REPORT_ASSETS
from pipeline_steps.metrics.catalog import requirements
from pipeline_steps.systems.lineup import lineup_of

METRICS_NEED = requirements(CONFIG.metrics, CONFIG.scoring)
LINEUP = lineup_of(CONFIG)
all_documents = compared(lambda found: files([f"documents/{found.split}"]))
all_entities = lambda is_needed: compared(lambda found: files([f"entities/{found.split}"] if is_needed(found) else []))
metrics_file = compared(
    lambda found: [f"<results>/{for_split('metrics', found.split)}.parquet"] if found.scored else []
)


rule score:
    """Each summary's scores."""
    input:
        documents=shard("documents"),
        summaries="<results>/summaries{suffix}/{system}/{shard}.parquet",
        models=directives.fetch(*METRICS_NEED.models, NAME_TAGGER if METRICS_NEED.spacy else None),
    output:
        "<results>/scores{suffix}/{system}/{shard}.parquet",
    log:
        "<logs>/scores{suffix}/{system}/{shard}.log",
    wildcard_constraints:
        system=one_of(plan.systems),
    conda:
        ENVIRONMENT
    threads: SHARD_THREADS if METRICS_NEED.gpu else 1
    resources:
        **(gpu_job if METRICS_NEED.gpu else cpu_job)(COMPUTE),
    params:
        step=step("score", metrics=CONFIG.metrics, settings=CONFIG.scoring, code=METRICS_NEED.code),
    shell:
        RUN_STEP


rule metrics:
    """Each system's means, with intervals and significance. It waits for the documents to be counted."""
    input:
        all_documents,
        scores=of_each("scored", "scores"),
    output:
        "<results>/metrics{suffix}.parquet",
    log:
        "<logs>/metrics{suffix}.parquet.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step(
            "metrics",
            systems=names_of("scored"),
            upper_bounds=compared(lambda found: [system.name for system in found.scored if system.upper_bound]),
            settings=CONFIG.scoring,
            seed=CONFIG.seed,
        ),
    shell:
        RUN_STEP


rule analyses:
    """QA scores, margins, the extractor's precision, and the scores over seeds."""
    input:
        documents=all_documents,
        probes=of_each("probed", "probes"),
        ranks=of_each("ranked", "answer_ranks"),
        oracle_labels=of_each("ranked", "oracle_labels"),
        entities=all_entities(lambda found: found.ranked),
        metrics=metrics_file if LINEUP.repeats else [],
        scores=of_each("scored", "scores") if LINEUP.repeats else [],
    output:
        directory("<results>/analyses{suffix}"),
    log:
        "<logs>/analyses{suffix}.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step(
            "analyses",
            lineup=LINEUP,
            probed=names_of("probed"),
            ranked=compared(lambda found: {system.name: system.config.qa.pairs for system in found.ranked}),
            settings=CONFIG.scoring,
            seed=CONFIG.seed,
        ),
    shell:
        RUN_STEP


rule marks:
    """Each summary's copy rate and unsupported names and numbers, which the report always shows."""
    input:
        documents=shard("documents"),
        summaries=lambda wildcards: [
            f"<results>/{for_split('summaries', wildcards.split)}/{name}/{wildcards.shard}.parquet"
            for name in names_of("shown")(wildcards)
        ],
        models=pretrained(NAME_TAGGER),
    output:
        "<results>/marks/{split}/{shard}.parquet",
    log:
        "<logs>/marks/{split}/{shard}.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step("marks"),
    shell:
        RUN_STEP


rule report:
    """One page that opens offline, and a folder with its tables and figures."""
    input:
        documents=all_documents,
        summaries=of_each("shown", "summaries"),
        scores=of_each("shown", "scores"),
        marks=compared(lambda found: files([f"marks/{found.split}"] if found.shown else [])),
        qa_pairs=of_each("guided", lambda system: system.pairs_table),
        entities=all_entities(lambda found: any("entities" in system.reads for system in found.shown)),
        metrics=metrics_file,
        analyses=compared(
            lambda found: [f"<results>/{for_split('analyses', found.split)}"] if found.is_analysed else []
        ),
        trained=compared(lambda found: files(found.models)),
        models=pretrained(NAME_TAGGER),
    output:
        output="<results>/report{suffix}.html",
        exports=directory("<results>/report{suffix}"),
    log:
        "<logs>/report{suffix}.html.log",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step(
            "report",
            split=split_of_job,
            config={key: value for key, value in vars(CONFIG).items() if key != "compute"},
            lineup=LINEUP,
            guided=names_of("guided"),
            code=sorted(REPORT_ASSETS.glob("[!.]*.*")),
        ),
    shell:
        RUN_STEP
