from pipeline_steps.config.data import earlier_splits, split_source

source = lambda wildcards: split_source(CONFIG.data, wildcards.split, CONFIG.seed)
if_earlier = lambda split: lambda wildcards: (
    files([f"documents/{split}"]) if split in earlier_splits(CONFIG.data, wildcards.split) else []
)
supplied_file = lambda wildcards: getattr(getattr(CONFIG.supplied, wildcards.table), wildcards.split)


rule fetch:
    """A pretrained model, downloaded where Snakemake itself runs. Later jobs need no network."""
    output:
        "<results>/fetched/{label}.json",
    log:
        "<logs>/fetched/{label}.json.log",
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        gpu=0,
    params:
        step=step(
            "fetch",
            name=lambda wildcards: directives.fetched_names[wildcards.label][0],
            kind=lambda wildcards: directives.fetched_names[wildcards.label][1],
        ),
    shell:
        RUN_STEP


checkpoint ingest:
    """One split's documents, cut into shards. Their number decides how many jobs follow."""
    input:
        training=if_earlier("train"),
        validation=if_earlier("validation"),
    output:
        output=directory("<results>/documents/{split}"),
        set_aside="<results>/set_aside/{split}.parquet",
    log:
        "<logs>/documents/{split}.log",
    priority: 1
    # Compute nodes may have no network.
    localrule: any(str(path).startswith("hf://") for path in vars(CONFIG.data).values())
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step(
            "ingest", source=source, shard_size=COMPUTE.shard_size, sources=lambda wildcards: source(wildcards).path
        ),
    shell:
        RUN_STEP


rule supply:
    """A user's own entities or QA pairs, sorted into the documents' shards."""
    input:
        documents="<results>/documents/{split}",
    output:
        directory("<results>/supplied/{table}/{split}"),
    log:
        "<logs>/supplied/{table}/{split}.log",
    wildcard_constraints:
        table="entities|qa_pairs",
    conda:
        ENVIRONMENT
    resources:
        **cpu_job(COMPUTE),
    params:
        step=step("supply", table=lambda wildcards: wildcards.table, file=supplied_file, sources=supplied_file),
    shell:
        RUN_STEP
