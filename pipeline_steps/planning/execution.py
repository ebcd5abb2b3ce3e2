"""What a run does before and after Snakemake executes its DAG."""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml
from pydantic_core import to_jsonable_python
from snakemake.exceptions import WorkflowError

from pipeline_steps import hub
from pipeline_steps.cache.call import Call
from pipeline_steps.cache.pending import holding, refusals
from pipeline_steps.cache.scheduling import Scheduler, Verdict, call_of
from pipeline_steps.config.data import split_source
from pipeline_steps.config.loading import load_config
from pipeline_steps.config.model import OWN_FAMILIES
from pipeline_steps.corpus.selection import select
from pipeline_steps.corpus.sources import HUB_PREFIX, find_files
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.locations import PACKAGE, store_folder
from pipeline_steps.planning.display import Announcer, showing_progress
from pipeline_steps.planning.plan import Plan
from pipeline_steps.tables import count_rows
from pipeline_steps.text.spacy_models import locate_spacy_model


def plan_run(workflow: Any, keys: dict[str, Any]) -> Plan:
    """Check the config and plan the run, or exit with one message."""
    with _plain_errors():
        files = workflow.overwrite_configfiles
        plan = Plan(load_config(keys, Path(files[-1]) if files else None))
    # Jobs find this interpreter as `python`, and this package, whether or not its environment is activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if workflow.deployment_settings.deployment_method:
        os.environ["PYTHONPATH"] = str(PACKAGE.parent)
    if workflow.is_main_process:
        execute = workflow.execute
        workflow.execute = lambda **arguments: _execute(workflow, plan, execute, arguments)
    return plan


def _execute(workflow: Any, plan: Plan, execute: Callable[..., Any], arguments: dict[str, Any]) -> None:
    config, folder, executor = plan.config, plan.folder, arguments["executor_plugin"].common_settings
    print(f"Run {config.name}, preset {config.preset or 'none'}, into {folder.path}/", file=sys.stderr)
    stages = [rule.name for rule in workflow.rules if hasattr(rule.params, "step")]
    announcer, unread = Announcer(), set(config.evaluate)

    def observe(jobs: list[tuple[Call, Verdict]]) -> None:
        """A split to evaluate is ingested last, and training must not start before a fault in it shows."""
        due = [call for call, verdict in jobs if verdict is not Verdict.CURRENT]
        new = {call.output.name for call in due if call.step == "ingest"}
        if not any(call.step.startswith("train_") for call in due):
            new.clear()
        for source in (split_source(config.data, split, config.seed) for split in new & unread):
            if folder.writes and not source.path.startswith(HUB_PREFIX):
                deque(select(source), maxlen=0)
        unread.clear()
        announcer.tell(jobs)

    scheduler = Scheduler(folder, workflow.dag_settings, stages, observe)
    # Outputs appear whole, so a killed run needs neither --rerun-incomplete nor --unlock.
    workflow.dag_settings.force_incomplete, workflow.execution_settings.lock = True, False
    folder.writes = not (executor.dryrun_exec or executor.touch_exec)
    with _plain_errors(), scheduler.deciding(), ExitStack() as held:
        check_files(plan)
        check_backbones(plan)
        if not folder.writes:
            return execute(**arguments)
        held.enter_context(holding(folder.path))
        store_folder().mkdir(parents=True, exist_ok=True)
        with atomically(folder.path / "config.yaml") as draft:
            draft.write_text(yaml.safe_dump(to_jsonable_python(config), sort_keys=False), encoding="utf-8")
        if arguments["executor_plugin"].name == "slurm":
            from pipeline_steps.planning.slurm import resubmitting

            held.enter_context(resubmitting(folder.path))
        try:
            with showing_progress(
                folder.path, workflow.output_settings.verbose or workflow.output_settings.printshellcmds
            ):
                execute(**arguments)
        except WorkflowError:
            if messages := refusals(folder.path):
                raise UserError("\nError: ".join(messages)) from None
            raise
        scheduler.restore_the_rest(workflow.dag)
        if "fetch" in scheduler.stages:
            _download_again(workflow.dag)
    _print_results(plan, lambda rule: scheduler.current_outputs(workflow.dag, rule))


def check_files(plan: Plan) -> None:
    """Find each of the user's files, so that a missing one is named by its key."""
    config = plan.config
    sources = {
        split: split_source(config.data, split, config.seed) for split in (*config.data.splits, *config.evaluate)
    }
    named = {source.key: source.path for source in sources.values()}
    for name, row in (config.custom_systems or {}).items():
        wanted = [row.files[split] for split in config.evaluate if split in row.files and name in config.systems]
        named |= {f"custom_systems.{name}": path for path in wanted}
    for table, files in vars(config.supplied).items():
        named |= {f"supplied.{table}.{split}": path for split, path in vars(files).items() if path}
    for key, path in named.items():
        try:
            if not path.startswith(HUB_PREFIX):
                find_files(path)
        except UserError as error:
            raise UserError(f"{key}: {error}") from None


def check_backbones(plan: Plan) -> None:
    named = {(key, name) for system in plan.comparisons["test"].systems for key, name in system.adopted.items()}
    for key, name in sorted(named):
        if (family := hub.family_of(name, may_download=plan.folder.writes)) and family not in OWN_FAMILIES:
            raise UserError(
                f'{key}: "{name}" is a {family} model, which faithsum cannot train or steer. Name a BART, PEGASUS or '
                "T5 checkpoint. Any other can be compared as it is, as a system's `checkpoint`."
            )


def _download_again(dag: Any) -> None:
    """A recorded revision says nothing of this machine's cache, which may be new."""
    for call in filter(None, (call_of(job) for job in dag.jobs if job.rule.name == "fetch")):
        if call.output.exists():
            hub.pinned_revisions.update([json.loads(call.output.read_text())])
            (locate_spacy_model if call.settings["kind"] == "spacy" else hub.locate)(call.settings["name"])


def _print_results(plan: Plan, current: Callable[[str], list[str]]) -> None:
    from pipeline_steps.report.score_table import print_scores

    if models := sorted({str(path) for path in plan.folder.restored if path.parent.name == "models"}):
        print(f"These were trained before, and came from the store: {', '.join(models)}.", file=sys.stderr)
    for documents in current("ingest"):
        aside = plan.folder.path / "set_aside" / f"{Path(documents).name}.parquet"
        if count := count_rows(aside):
            print(f"Rows set aside from {aside.stem}: {count:,}. The reasons are in {aside}.", file=sys.stderr)
    for file in current("metrics"):
        print_scores(Path(file))
        print(f"These scores are in {file}, beside the run's other tables.")
    for file in current("report"):
        print(f"The report is {file}")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
