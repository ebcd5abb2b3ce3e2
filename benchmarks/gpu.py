"""Checks on one GPU, with a model of `bart-large`'s size and random weights. `--tiny` runs on a CPU.

It needs only torch, transformers, accelerate and pyarrow, and no network.
"""

import argparse
import gc
import os
import random
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # so that a bare checkout will do

import torch
from transformers import BartConfig, BartForConditionalGeneration

from benchmarks.peers import generate_in_batches, now, our_steps, seq2seq_trainer_steps
from benchmarks.timing import show
from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.model import PAPER, PLAIN, FesSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.errors import UserError
from pipeline_steps.hardware import best_device
from pipeline_steps.models.checkpoints import Pretrained, adopt
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.tables import Row
from pipeline_steps.training.loop import Trainer

DEVICE = best_device()
ON_GPU = DEVICE.type == "cuda"
Builder = Callable[[], Pretrained]


def build(tiny: bool) -> Pretrained:
    torch.manual_seed(0)
    sizes = {"vocab_size": 500, "d_model": 32} if tiny else {}
    for side in ("encoder", "decoder") if tiny else ():
        sizes |= {f"{side}_layers": 1, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 64}
    with DEVICE:
        model = BartForConditionalGeneration(BartConfig(attention_dropout=0.1, activation_dropout=0.1, **sizes))
    # Random weights never choose to stop, so every summary gets the length of a typical real one.
    length = 8 if tiny else 72
    model.generation_config.update(
        num_beams=4, min_length=length, max_length=length, no_repeat_ngram_size=3, forced_bos_token_id=0
    )
    return model.eval()


def make_examples(count: int, tiny: bool) -> list[Row]:
    """Random tokens, with lengths and graphs like those of CNN/DM."""
    draw, shrink = random.Random(0), 12 if tiny else 1

    def tokens(length: float) -> list[int]:
        return [draw.randrange(4, 500) for _ in range(int(length))]

    def example(index: int) -> Row:
        source = tokens(min(1024, max(150, draw.lognormvariate(6.65, 0.5))) / shrink)
        target = tokens(draw.randint(35, 110) / shrink)
        starts = [draw.randrange(len(source) - 2) for _ in range(len(source) // 6)]
        return {
            "id": str(index),
            "source": source,
            "target": target,
            "lm_probs": [0.1] * len(target),
            "sentences": [[start, min(start + 25, len(source))] for start in range(0, len(source), 25)],
            "entities": [[[start, start + 2]] for start in starts],
            "questions": [tokens(draw.randint(9, 18)) for _ in range(8)],
            "answers": [draw.randrange(len(starts)) for _ in range(8)],
            "confidences": [1.0] * 8,
        }

    return [example(index) for index in range(count)]


def start_afresh() -> None:
    gc.collect()
    if ON_GPU:
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()


def peak() -> str:
    return f"{torch.cuda.max_memory_allocated() / 2**30:.1f} GB" if ON_GPU else "not measured"


def compare_precisions(new: Builder, examples: list[Row]) -> None:
    show("validation loss of FES", "per document")
    for precision in ("fp32", "bf16"):
        model = SummarizerModel(adopt(new()), FesSettings())
        trainer = Trainer(model, TrainingSettings(precision=precision), ComputeSettings(), seed=1)
        show(precision, f"{trainer.evaluate(examples)['loss']:.3f}")


def compare_training(new: Builder, examples: list[Row], batch: int, peer_batches: list[int]) -> None:
    show("training in bf16", "tokens a second", "documents a second", "peak memory")
    contenders = [("faithsum baseline", our_steps, PLAIN, False), ("faithsum fes", our_steps, FesSettings(), False)]
    contenders.append(("faithsum fes_paper", our_steps, PAPER, False))
    contenders += [(f"Seq2SeqTrainer, {size} a pass", seq2seq_trainer_steps, size, True) for size in peer_batches]
    contenders += [("the last, without cuDNN's attention", seq2seq_trainer_steps, peer_batches[-1], False)]
    for name, steps, choice, cudnn in contenders:
        start_afresh()
        torch.backends.cuda.enable_cudnn_sdp(cudnn)
        ends = steps(new(), examples, batch, choice, True)
        warm = len(ends) // 3
        timed, seconds = examples[(warm + 1) * batch :], ends[-1] - ends[warm]
        tokens = sum(len(example["source"]) + len(example["target"]) for example in timed)
        show(name, round(tokens / seconds), len(timed) / seconds, peak())


def our_decoder(new: Builder, fes: FesSettings, precision: str) -> Callable[[list[Row]], list[list[int]]]:
    pretrained = new()
    model = for_inference(SummarizerModel(adopt(pretrained), fes), precision)
    search = Search.for_model(pretrained.generation_config, model.backbone.start_token, DecodingSettings(), 1024)
    return lambda examples: [best.tokens for best, *_ in BeamSummarizer(model, search, 1024).hypotheses(examples)]


def their_decoder(new: Builder, size: int, dtype: torch.dtype) -> Callable[[list[Row]], list[list[int]]]:
    pretrained = new().to(dtype)
    return lambda examples: generate_in_batches(pretrained, size, [example["source"] for example in examples])


def compare_decoding(new: Builder, examples: list[Row], peer_batches: list[int]) -> None:
    """`generate` runs without cuDNN's attention, as we do: it is slower with it."""
    few = examples[:16]
    pairs = zip(our_decoder(new, PLAIN, "fp32")(few), their_decoder(new, 16, torch.float32)(few), strict=True)
    show("summaries equal to generate's in fp32", f"{sum(a == b for a, b in pairs)} of {len(few)}")
    show("decoding in bf16", "documents a second", "seconds for one alone", "peak memory")
    contenders = {
        "faithsum baseline": partial(our_decoder, new, PLAIN, "bf16"),
        "faithsum fes": partial(our_decoder, new, FesSettings(), "bf16"),
        "faithsum fes_paper": partial(our_decoder, new, PAPER, "bf16"),
        **{f"generate, batch {size}": partial(their_decoder, new, size, torch.bfloat16) for size in peer_batches},
    }
    for name, load in contenders.items():
        start_afresh()
        decode = load()
        decode(examples[-2:])
        times = [now()]
        for part in (examples, examples[:1]):
            decode(part)
            times.append(now())
        show(name, len(examples) / (times[1] - times[0]), times[2] - times[1], peak())
        del decode


def compare_resumed(new: Builder, examples: list[Row]) -> None:
    class Interrupting(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            if self.reads == 10:
                os.kill(os.getpid(), signal.SIGTERM)
            return super().__getitem__(index)

    def train(training: list[Row], checkpoint: Path) -> tuple[torch.Tensor, float]:
        start_afresh()
        model = SummarizerModel(adopt(new()), FesSettings())
        trainer = Trainer(model, TrainingSettings(steps=6, batch_size=4), ComputeSettings(), seed=1)
        state = trainer.fit(training, examples[:4], checkpoint)
        return torch.cat([weight.detach().flatten() for weight in model.parameters()]), state.best_value

    with tempfile.TemporaryDirectory() as folder:
        unbroken, repeated = (train(examples, Path(folder) / "unused.pt") for _ in range(2))
        with suppress(UserError):
            train(Interrupting(examples), Path(folder) / "last.pt")
        assert (Path(folder) / "last.pt").exists()
        resumed = train(examples, Path(folder) / "last.pt")
    show("against an unbroken run", "largest difference in a weight", "difference in validation loss")
    for name, (weights, loss) in {"resumed": resumed, "a second unbroken run": repeated}.items():
        show(name, f"{(weights - unbroken[0]).abs().max().item():.1e}", f"{abs(loss - unbroken[1]):.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", default=not ON_GPU)
    tiny = parser.parse_args().tiny
    new, examples = partial(build, tiny), make_examples(24 if tiny else 768, tiny)
    print(torch.cuda.get_device_name() if ON_GPU else "CPU", "with torch", torch.__version__)
    compare_precisions(new, examples[:16])
    compare_training(new, examples, 8 if tiny else 32, [8] if tiny else [8, 32])
    compare_decoding(new, examples, [8] if tiny else [96, 256])
    compare_resumed(new, examples)


if __name__ == "__main__":
    main()
