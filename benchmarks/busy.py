"""Seconds for one summary and for a step of training, on a quiet machine and beside other work.

Each is timed in a process of its own: as it runs by default, on one thread, and with torch's threads left to spin.
"""

import argparse
import os
import subprocess
import sys
from contextlib import ExitStack, nullcontext
from statistics import median

from benchmarks.timing import show, timed

MODEL = "facebook/bart-base"
MULTIPLYING = "import torch\nx = torch.randn(999, 999)\nprint(flush=True)\nwhile True: x @ x"
LOOPING = "print(flush=True)\nwhile True: pass"
LOADS = {"quiet": None, "model jobs": (MULTIPLYING, False), "loops": (LOOPING, False), "loops, setsid": (LOOPING, True)}


def time_summary(spinning: bool, repeats: int) -> float:
    import faithsum.guest
    from benchmarks.corpus import read_documents
    from pipeline_steps.startup import claim_process

    claim_process()
    if spinning:
        faithsum.guest.sharing_cores = nullcontext
    [row] = read_documents("data/demo/test.jsonl", 1)
    summarizer = faithsum.Summarizer(MODEL, faithful=False, min_length=40, max_length=40)
    return median([timed(summarizer, row["document"])[0] for _ in range(repeats + 1)][1:])


def time_step(spinning: bool, repeats: int) -> float:
    if not spinning:
        import pipeline_steps.steps  # noqa: F401  # as a rule's job does, before torch
    from pipeline_steps.config.compute import ComputeSettings
    from pipeline_steps.config.model import PLAIN
    from pipeline_steps.config.training import TrainingSettings
    from pipeline_steps.models.checkpoints import adopt, load_pretrained
    from pipeline_steps.models.summarizer import SummarizerModel
    from pipeline_steps.training.loop import Trainer

    trainer = Trainer(SummarizerModel(adopt(load_pretrained(MODEL)), PLAIN), TrainingSettings(), ComputeSettings(), 1)
    batch = [{"source": list(range(4, 204)), "target": list(range(4, 44))}] * 2
    return median([timed(trainer.step, batch, step, 1.0)[0] for step in range(repeats + 1)][1:])


def measure(work: str, way: str, repeats: int) -> float:
    threads = {"OMP_NUM_THREADS": "1"} if way == "one thread" else {}
    command = [sys.executable, "-m", "benchmarks.busy", "--time", work, way, str(repeats)]
    return float(subprocess.check_output(command, env=os.environ | threads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("--loads", nargs="*", default=list(LOADS))
    options = parser.parse_args()
    if options.time:
        work, way, repeats = options.time
        return print({"summary": time_summary, "step": time_step}[work](way == "spinning", int(repeats)))
    show("beside", "work", "default", "one thread", "spinning")
    for name in options.loads:
        with ExitStack() as others:
            for _ in range(len(os.sched_getaffinity(0)) if LOADS[name] else 0):
                code, apart = LOADS[name]
                settings = {"env": os.environ | {"OMP_NUM_THREADS": "1"}, "start_new_session": apart}
                other = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, **settings)
                others.callback(other.kill)
                other.stdout.readline()
            for work in ("summary", "step"):
                repeats = (2 if LOADS[name] else 7, 2, 1 if LOADS[name] else 7)
                show(name, work, *map(measure, [work] * 3, ("default", "one thread", "spinning"), repeats))


if __name__ == "__main__":
    main()
