"""What Snakemake's Slurm executor lacks: submitting a job again that was preempted, or that ran out of time.

It takes a preempted job for one that is still running, and waits for ever. Leaving the job to Slurm's own requeue
would not do, since not every cluster requeues, and a job that both requeued would run twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import snakemake_executor_plugin_slurm as plugin

from pipeline_steps.cache.pending import progress_file, resumable_mark


@contextmanager
def resubmitting(run: Path) -> Iterator[None]:
    query, report_error = plugin.query_job_status, plugin.Executor.report_job_error
    preempted: set[str] = set()

    async def query_job_status(*arguments: Any) -> tuple[Any, Any]:
        states, seconds = await query(*arguments)
        preempted.update(job for job, state in (states or {}).items() if state == "PREEMPTED")
        return states and states | dict.fromkeys(preempted.intersection(states), "CANCELLED"), seconds

    def report_job_error(executor: Any, submitted: Any, *arguments: Any, **keywords: Any) -> None:
        output = Path(next(iter(submitted.job.output), ""))
        progress_file(run, output).unlink(missing_ok=True)
        if submitted.external_jobid in preempted or resumable_mark(run, output).exists():
            resumable_mark(run, output).unlink(missing_ok=True)
            submitted.job.attempt -= 1  # so that it uses up no retry
            executor.logger.warning(f"Job {submitted.external_jobid} was preempted or out of time, and will go on.")
        report_error(executor, submitted, *arguments, **keywords)

    with (
        patch.object(plugin, "query_job_status", query_job_status),
        patch.object(plugin.Executor, "report_job_error", report_job_error),
    ):
        yield
