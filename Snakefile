# faithsum's workflow. docs/architecture.md draws the DAG, and docs/extending.md shows how to add to it.

from pipeline_steps.planning.execution import plan_run


configfile: "config.yaml"


plan = plan_run(workflow, config)


include: "workflow/rules/common.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/guidance.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/ranking.smk"
include: "workflow/rules/summaries.smk"
include: "workflow/rules/evaluation.smk"


rule all:
    default_target: True
    input:
        [f"<results>/{for_split('report', split)}.html" for split in CONFIG.evaluate],


rule other_stages:
    """Lets `snakemake STAGE` build a stage that no listed system needs."""
    input:
        [f"<results>/entities/{split}" for split in CONFIG.data.splits],
        [
            f"<results>/{for_split('summaries', split)}/{name}"
            for name in plan.other_systems
            for split in CONFIG.evaluate
            if plan.systems[name].summarizes(split)
        ],


rule table:
    """Makes a table's folder a target. It stands under `log`, since Snakemake would delete an output."""
    input:
        lambda wildcards: files([f"documents/{split_of(Path(wildcards.table))}", wildcards.table]),
    log:
        "<results>/{table}",
    wildcard_constraints:
        table=r"(?!documents/|supplied/|models/)[^/]+/(train|validation|test)"
        r"|((summaries|scores|probes)(_validation)?|(draft_)?candidates)/[^/]+",
    localrule: True
