"""Our ROUGE beside stock pyrouge on See et al.'s 11,490 outputs, each from texts to means with intervals.

Both use one core, so they are compared by processor time, which other work on the machine leaves alone.
"""

import argparse
import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.jsonl import read_jsonl
from faithsum.scoring import score
from pipeline_steps.metrics.pyrouge_backend import Rouge155, prepare_data_folder
from pipeline_steps.metrics.statistics import estimate
from pipeline_steps.text.stemming import official_release

COLUMNS = {"rouge1": "rouge_1_f_score", "rouge2": "rouge_2_f_score", "rougeL": "rouge_l_f_score"}


def ours(summaries: list[str], references: list[str]) -> list[float]:
    scores = score(summaries, references)
    columns = {column: [row[column] for row in scores.rows] for column in COLUMNS}
    return [found.mean for found in estimate(columns, None, scores.settings, 1).values()]


def stock(summaries: list[str], references: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as temporary:
        # pyrouge writes into the home folder, and leaves its temporary files behind.
        os.environ["HOME"] = tempfile.tempdir = temporary
        home = Path(shutil.copytree(official_release(), Path(temporary) / "release"))
        script = home / "ROUGE-1.5.5.pl"
        script.chmod(0o755)
        shutil.rmtree(home / "data")
        (home / "data").mkdir()
        prepare_data_folder(home / "data")
        for name, texts in (("system", summaries), ("model", references)):
            (home / name).mkdir()
            for number, text in enumerate(texts):
                (home / name / f"{number:06d}.txt").write_text(text.replace("<", " "), "ascii", "replace")
        rouge = Rouge155(str(home), f"-e {home / 'data'} -c 95 -r 1000 -n 2 -a")
        rouge.system_dir, rouge.model_dir = str(home / "system"), str(home / "model")
        rouge.system_filename_pattern, rouge.model_filename_pattern = r"(\d+).txt", "#ID#.txt"
        found = rouge.output_to_dict(rouge.convert_and_evaluate())
    return [100 * found[key] for key in COLUMNS.values()]


def timed(function: Callable[..., list[float]], *texts: list[str]) -> float:
    before = sum(os.times()[:4])
    means = function(*texts)
    seconds = sum(os.times()[:4]) - before
    print(f"{function.__name__}: {' / '.join(f'{mean:.3f}' for mean in means)} in {seconds:.2f} s", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="cnndm_see2017.jsonl.gz")
    rows = read_jsonl(parser.parse_args().data)
    logging.disable(logging.INFO)
    texts = [row["pointer_gen_cov"] for row in rows], [row["reference"] for row in rows]
    our_seconds = timed(ours, *texts)
    print(f"{timed(stock, *texts) / our_seconds:.0f} times as fast")


if __name__ == "__main__":
    main()
