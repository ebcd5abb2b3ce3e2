"""Time the unified model's beam search and training steps at the paper's sizes, with random weights.

Every summary is forced to the paper's limit of 120 words, so decoding takes its longest.
"""

from dataclasses import replace
from statistics import median
from unittest.mock import patch

import torch

from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import show, timed
from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.loading import load_config
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.guidance.oracle import label_sentences
from pipeline_steps.metrics.rouge import tokenize
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader
from pipeline_steps.models.unified.vocabulary import END, START, Vocabulary
from pipeline_steps.steps.train_unified import TOKENS_PER_BATCH
from pipeline_steps.summarizing.unified import UnifiedWriter
from pipeline_steps.systems.paths import Paths
from pipeline_steps.systems.unified import regimes
from pipeline_steps.text.sentences import sentence_spans, split_sentences
from pipeline_steps.training.loop import Trainer
from pipeline_steps.training.unified_examples import unified_examples


def read_rows(corpus, count):
    rows = []
    for row in read_documents(corpus, count):
        text, spans = row["document"], sentence_spans(row["document"])
        reference = list(map(tokenize, split_sentences(row["summary"])))
        _, labels = label_sentences([tokenize(text[start:end]) for start, end in spans], reference)
        rows.append(row | {"sentences": [span._asdict() for span in spans], "sentence_labels": labels})
    return rows


def full_vocabulary(rows, size):
    found = Vocabulary.count((row["document"] for row in rows[::2]), size).rows
    return Vocabulary([*found, *({"word": f"w{n}", "written": f"w{n}"} for n in range(size - len(found)))])


def plain_scores(keys, queries, bias, v, w, sizes):
    """The same attention as the papers write it, left to autograd."""
    coverage, scores = torch.zeros_like(bias), []
    for query in queries.unbind(1):
        features = keys + query[:, None]
        scores.append(((features if w is None else features + coverage[..., None] * w) / 2).tanh() @ v / 2)
        coverage = coverage + (scores[-1] + bias).softmax(-1)
    return torch.stack(scores, 1)


def time_training(regime, rows, vocabulary, steps, profile):
    design, settings = regime.settings["design"], regime.settings["settings"]
    model = UnifiedModel(len(vocabulary), design)
    examples = list(unified_examples(rows, Reader(design, vocabulary), model))
    trainer = Trainer(model, settings, ComputeSettings(tokens_per_batch=TOKENS_PER_BATCH), 1)

    def step(number):
        batch = [examples[(number * settings.batch_size + n) % len(rows)] for n in range(settings.batch_size)]
        return timed(trainer.step, batch, number, 1.0)[0]

    step(0)
    ours, plain = median(map(step, range(steps))), ""
    if profile:
        with torch.profiler.profile() as profiler:
            step(0)
        print(profiler.key_averages().table("self_cpu_time_total", row_limit=12))
    elif design.abstracter:
        with patch("pipeline_steps.models.unified.abstracter.attention_scores", plain_scores):
            plain = median(map(step, range(steps)))
    show(regime.path, settings.batch_size, ours, plain)


def time_decoding(design, rows, vocabulary, precision):
    search = Search(start_token=START, end_token=END, beams=4, min_length=121, max_length=121)
    model = for_inference(UnifiedModel(len(vocabulary), design), precision)
    UnifiedWriter(model, vocabulary, replace(search, max_length=3)).write(rows[:2])
    seconds, _ = timed(UnifiedWriter(model, vocabulary, search).write, rows)
    show(precision, len(rows), f"{seconds / len(rows):.3f}")


def main():
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--documents", type=int, default=32, help="to decode; 0 skips decoding")
    parser.add_argument("--steps", type=int, default=3, help="to time per regime; 0 skips training")
    parser.add_argument("--profile", action="store_true", help="print each regime's costliest operators")
    options = parser.parse_args()
    config = load_config({"preset": "unified"})
    trainings = regimes(Paths(config, config))
    rows = read_rows(options.corpus, max(64, options.documents))
    vocabulary = full_vocabulary(rows, config.unified.vocabulary)
    if options.documents:
        show("precision", "documents", "seconds a document")
        for precision in ("fp32", "fast"):
            time_decoding(trainings["unified"].settings["design"], rows[: options.documents], vocabulary, precision)
    if options.steps:
        show("regime", "batch", "seconds a step", "with plain attention")
        for name in ("sentence_extractor", "abstracter_before_coverage", "pointer_generator", "unified"):
            time_training(trainings[name], rows, vocabulary, options.steps, options.profile)


if __name__ == "__main__":
    main()
