"""Telling Snakemake which jobs to run.

Its own reasons are file times and its metadata, which a copy, a rename or a restore makes wrong. So where it
asks what must run, the jobs of steps are judged by their keys. Users' other rules stay with Snakemake.
"""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from itertools import chain
from typing import Any
from unittest.mock import patch

import snakemake.api  # noqa: F401  # its modules import each other, and this one must come first
from snakemake.dag import DAG

from pipeline_steps.cache.call import Call
from pipeline_steps.cache.current import RunFolder
from pipeline_steps.cache.pending import forced_mark
from pipeline_steps.errors import UserError

Job = Any
EVERYTHING, OTHER_STAGES = "all", "other_stages"  # rules without work, which draw jobs into the DAG


class Verdict(Enum):
    """In rising order: a job's verdict is at least that of the jobs that it needs."""

    CURRENT = auto()
    LEFT_TO_SNAKEMAKE = auto()  # a user's own rule, or a current step that follows one
    RUN = auto()
    UNCOUNTED = auto()  # it runs after `ingest`, and is judged when that has finished


# Is told of the wanted jobs that have not finished, at the start and after each `ingest`.
Observer = Callable[[list[tuple[Call, Verdict]]], None]


class Scheduler:
    def __init__(self, folder: RunFolder, settings: Any, stages: Collection[str], observe: Observer) -> None:
        """`settings` are Snakemake's for the DAG. A target among `stages` stands for all of that rule's jobs."""
        self.folder, self.verdicts = folder, dict[Any, Verdict]()
        self.observe = observe
        self.stages = {name for name in settings.targets if name in stages}
        forced = {*settings.forcerun, *(settings.targets if settings.forcetargets else ())}
        self.forced, self.forces_all = {*forced, *map(os.path.relpath, forced)}, settings.forceall
        self.wants_everything = not self.stages or EVERYTHING in settings.targets
        if self.stages:
            settings.targets = {*settings.targets, EVERYTHING, OTHER_STAGES} - self.stages

    @contextmanager
    def deciding(self) -> Iterator[None]:
        decide, calls = DAG.update_needrun, 0

        async def update_needrun(dag: DAG, *arguments: Any, **keywords: Any) -> None:
            nonlocal calls
            dag.workflow.iocache.deactivate()  # it would remember files that are moved here
            if (calls := calls + 1) == 1:
                self._take_stock(dag)
            if counted := self._count_shards(dag):
                await dag.update_checkpoint_dependencies(counted)
            spared, finished = self._spared_jobs(dag), dag.finished
            with patch.object(dag, "finished", lambda job: job in spared or finished(job)):
                await decide(dag, *arguments, **keywords)

        with patch.object(DAG, "update_needrun", update_needrun):
            yield

    def restore_the_rest(self, dag: DAG) -> None:
        """After a stage was made as it had been, what follows from it is current again."""
        for job in self._in_order(dag, self._scope(dag)[0]):
            settled = all(self._verdict(dag, need) is Verdict.CURRENT for need in dag.dependencies[job])
            call = call_of(job)
            if call and settled and self._verdict(dag, job) is not Verdict.CURRENT and self.folder.settle(call):
                self.verdicts[_name_of(job)] = Verdict.CURRENT

    def current_outputs(self, dag: DAG, rule: str) -> list[str]:
        jobs = (job for job in self._scope(dag)[1] if job.rule.name == rule)
        return sorted(job.output[0] for job in jobs if self._verdict(dag, job) is Verdict.CURRENT)

    def _take_stock(self, dag: DAG) -> None:
        jobs = self._in_order(dag, self._scope(dag)[0])
        for act in (self.folder.check, self.folder.adopt):
            for call in filter(None, map(call_of, jobs)):
                act(call)

    def _count_shards(self, dag: DAG) -> list[Job]:
        """The checkpoints that have just proved current. They never run, so their readers must be told of every shard.

        That can happen at any time, since a split is judged only when the splits before it have been read.
        """
        checkpoints = self._in_order(dag, {job for job in self._scope(dag)[0] if job.is_checkpoint})
        unjudged = [job for job in checkpoints if self._verdict(dag, job) is Verdict.UNCOUNTED]
        return [job for job in unjudged if self._judge(dag, job) is Verdict.CURRENT]

    def _spared_jobs(self, dag: DAG) -> set[Job]:
        judged, wanted = self._scope(dag)
        spared = {job for job in dag.jobs if job not in wanted or job.rule.name in (EVERYTHING, OTHER_STAGES)}
        for job in self._in_order(dag, judged):
            verdict = self._judge(dag, job)
            if call_of(job) and verdict is Verdict.CURRENT:
                spared.add(job)
            elif call_of(job) and verdict is not Verdict.LEFT_TO_SNAKEMAKE:
                dag.forcefiles.update(job.output)
        calls = [(job, call) for job in self._in_order(dag, wanted) if (call := call_of(job))]
        self.observe([(call, self.verdicts[_name_of(job)]) for job, call in calls if not dag.finished(job)])
        return spared

    def _scope(self, dag: DAG) -> tuple[set[Job], set[Job]]:
        """The jobs to judge, and those of them to run. A stage that no listed system needs can still be named."""
        targets = [job for job in dag.targetjobs if job.rule.name != OTHER_STAGES]
        listed = set(dag.bfs(dag.dependencies, *targets))
        goals = [job for job in targets if self.wants_everything or job.rule.name != EVERYTHING]
        # Fetching covers data sets too, which `ingest` downloads.
        for stage in self.stages | ({"ingest"} if "fetch" in self.stages else set()):
            jobs = [job for job in dag.jobs if job.rule.name == stage]
            if not jobs and stage != "fetch":
                raise UserError(f"Nothing in this run needs `{stage}`. Check its data and its systems.")
            goals += listed.intersection(jobs) or (jobs if stage != "fetch" else [])
        wanted = set(dag.bfs(dag.dependencies, *goals))
        return listed | wanted, wanted

    def _verdict(self, dag: DAG, job: Job) -> Verdict:
        if dag.finished(job) and self.verdicts.get(_name_of(job)) is not Verdict.CURRENT:
            self.verdicts[_name_of(job)] = Verdict.CURRENT
            if call := call_of(job):
                self.folder.found(call)
        return self.verdicts.get(_name_of(job), Verdict.UNCOUNTED)

    def _judge(self, dag: DAG, job: Job) -> Verdict:
        """A verdict other than `UNCOUNTED` is final, since the job may be running by now."""
        if (known := self._verdict(dag, job)) is not Verdict.UNCOUNTED:
            return known
        verdict, call = Verdict.CURRENT, call_of(job)
        for need in dag.dependencies[job]:
            found = self._verdict(dag, need)
            waits = need.is_checkpoint and found is not Verdict.CURRENT
            verdict = max(verdict, Verdict.UNCOUNTED if waits else found, key=lambda one: one.value)
        if call is None:
            if verdict is Verdict.CURRENT and not job.is_norun:
                verdict = Verdict.LEFT_TO_SNAKEMAKE
        else:
            forced = self.forces_all or not self.forced.isdisjoint([job.rule.name, *job.output])
            if verdict.value < Verdict.RUN.value and (not self.folder.settle(call) or forced):
                verdict = Verdict.RUN
            if verdict.value >= Verdict.RUN.value:
                self.folder.clear(call)
            if forced and self.folder.writes:
                forced_mark(self.folder.path, call.output).touch()
        self.verdicts[_name_of(job)] = verdict
        return verdict

    @staticmethod
    def _in_order(dag: DAG, jobs: set[Job]) -> list[Job]:
        return list(chain.from_iterable(dag.toposorted(jobs)))


def call_of(job: Job) -> Call | None:
    call = job.params.get("step") if "step" in job.rule.params.keys() else None  # noqa: SIM118
    return call if isinstance(call, Call) else None


def _name_of(job: Job) -> tuple[str, ...]:
    """Snakemake replaces a job's object when it learns of more shards."""
    return job.rule.name, *job.wildcards
