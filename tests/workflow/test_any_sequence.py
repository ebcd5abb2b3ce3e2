"""Whatever happens to a run's folder, its tables are a fresh run's, and no finished training runs again.

SEQUENCES=20 tries more seeds.
"""

import os
import random
import shutil
import subprocess
import time

import pytest

from tests.tiny import demo_rows
from tests.workflow.runs import Run, write_jsonl

TABLES = ("documents/test", "summaries/baseline", "scores/baseline", "metrics.parquet")
SETTINGS = ("rate", "training text", "beams", "test text", "second system")


class World:
    def __init__(self, run):
        self.run, self.state, self.shard_size, self.corpus = run, dict.fromkeys(SETTINGS, 0), 9, "train.jsonl"
        self.backups, self.trained, self.moves = [], set(), 0

    def write_config(self):
        state, folder = self.state, self.run.folder
        write_jsonl(folder / self.corpus, demo_rows("train")[state["training text"] :][:3])
        write_jsonl(folder / "test.jsonl", demo_rows("test")[state["test text"] :][:3])
        (folder / "other.txt").write_text("One.\nTwo.\nThree.\n")
        self.run.configure(
            name=self.run.results.name,
            data={"train": self.corpus},
            systems=["baseline", "other"][: 1 + state["second system"]],
            custom_systems={"other": {"outputs": "other.txt"}},
            metrics=["rouge"],
            training={"steps": 4, "learning_rate": (1e-5, 1e-3)[state["rate"]]},
            decoding={"beams": 1 + state["beams"]},
            compute={"shard_size": self.shard_size, "tokens_per_batch": 64 * self.shard_size},
        )

    def finish(self):
        self.write_config()
        output, training = self.run.snakemake("metrics"), (self.state["rate"], self.state["training text"])
        assert training not in self.trained or "Kept step" not in output
        self.trained.add(training)
        self.backups.append(shutil.copytree(self.run.results, self.new_path("backup")))
        return [self.run.rows(table) for table in TABLES]

    def new_path(self, name):
        self.moves += 1
        return self.run.folder.with_name(f"{name}{self.moves}")

    def edit(self, draw):
        self.state[draw.choice(SETTINGS)] ^= 1

    def reshard(self, draw):
        self.shard_size = 11 - self.shard_size

    def kill(self, draw):
        """During a run under other settings, which are then taken back."""
        setting, deadline = draw.choice(SETTINGS[:4]), time.monotonic() + draw.uniform(0.3, 3)
        self.state[setting] ^= 1
        self.write_config()
        self.run.kill_when(lambda: time.monotonic() > deadline, "metrics", may_end=True)
        self.state[setting] ^= 1

    def copy(self, draw):
        subprocess.run(["cp", "-r", self.run.folder, folder := self.new_path("copy")], check=True)
        shutil.rmtree(folder / ".snakemake")
        self.run = Run(folder, self.run.results.name)

    def rename(self, draw):
        self.corpus, name = f"./{self.new_path('train').name}.jsonl", self.new_path("run").name
        self.run = Run(self.run.folder, self.run.results.rename(self.run.results.with_name(name)).name)

    def restore(self, draw):
        backup = draw.choice(self.backups)
        if draw.random() < 0.5:
            shutil.rmtree(self.run.folder / "results")
        shutil.copytree(backup, self.run.results, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def fresh_tables(tmp_path_factory, tiny_checkpoints):
    known = {}

    def tables(state):
        if (key := tuple(state.values())) not in known:
            world = World(Run.tiny(tmp_path_factory.mktemp("fresh") / "run", tiny_checkpoints["bart"]))
            world.state = dict(state)
            known[key] = world.finish()
        return known[key]

    return tables


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 1))))
def test_any_sequence_of_edits_kills_copies_renames_and_restores(seed, fresh, fresh_tables):
    draw, world = random.Random(seed), World(fresh)
    world.finish()
    events = ["edit", "edit", "edit", "reshard", "kill", "kill", "copy", "rename", "restore", "restore"]
    draw.shuffle(events)
    for done in range(0, len(events), 2):
        for event in events[done : done + 2]:
            getattr(world, event)(draw)
        assert world.finish() == fresh_tables(world.state), events[: done + 2]
