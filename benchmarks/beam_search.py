"""Beam search beside transformers' `generate` and CTranslate2, with the checkpoint's own settings.

Times are for tokens in and tokens out, with the model loaded and warmed up on another document.
Each decoder has its own process, since ours changes how the process allocates memory.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

import ctranslate2
import torch
from platformdirs import user_cache_path
from transformers import GenerationConfig

from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.peers import generate_in_batches
from benchmarks.timing import in_own_process, show, timed
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT, DecodingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.files import atomically
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.hardware import tune_process
from pipeline_steps.hub import locate
from pipeline_steps.models.checkpoints import load_pretrained
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter

Tokens = list[list[int]]
Decoder = Callable[[Tokens], Tokens]


def ours(model: str, precision: str) -> Decoder:
    summarizer = BeamSummarizer.load(model, DecodingSettings(precision=precision))
    return lambda sources: [best.tokens for best, *_ in summarizer.hypotheses([{"source": s} for s in sources])]


def faithful(model: str) -> Decoder:
    """All of faithful decoding, from text to text. Its summaries may differ on purpose."""
    writer = Seq2SeqWriter(model, DecodingSettings(faithful=True))
    tokenizer = writer.reader.tokenizer

    def write(sources: Tokens) -> Tokens:
        results = writer.write([{"id": "", "document": text} for text in tokenizer.batch_decode(sources, True)])
        return tokenizer([result["summary"].replace("\n", " ") for result in results]).input_ids

    return write


def transformers(model: str, batch_size: int) -> Decoder:
    return partial(generate_in_batches, load_pretrained(model), batch_size)


def tuned_transformers(model: str, batch_size: int) -> Decoder:
    """Shows how much of our lead is the allocator's."""
    tune_process()
    return transformers(model, batch_size)


def ctranslate(model: str, compute_type: str, batch_size: int, workers: int) -> Decoder:
    folder = user_cache_path("faithsum") / "benchmarks" / f"ctranslate2-{locate(model).name}"
    if not folder.exists():
        with atomically(folder) as draft:
            ctranslate2.converters.TransformersConverter(str(locate(model))).convert(str(draft))
    threads = {"inter_threads": workers, "intra_threads": max(1, torch.get_num_threads() // workers)}
    translator = ctranslate2.Translator(str(folder), compute_type=compute_type, **threads)
    tokenizer = WindowReader(model, 1024).tokenizer
    search = Search.for_model(GenerationConfig.from_pretrained(locate(model)), 0, DecodingSettings(), 1024)
    first = [] if search.forced_first_token is None else tokenizer.convert_ids_to_tokens([search.forced_first_token])

    def translate(sources: Tokens) -> Tokens:
        results = translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(source) for source in sources],
            [first] * len(sources),
            max_batch_size=batch_size,
            beam_size=search.beams,
            length_penalty=search.length_penalty,
            no_repeat_ngram_size=search.no_repeat_ngram,
            min_decoding_length=max(1, search.min_length - 1),
            max_decoding_length=search.max_length - 1,
            return_end_token=True,
        )
        return [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    return translate


def measure(load: Callable[[], Decoder], warm_up: list[int], inputs: list[Tokens]) -> list[tuple[float, Tokens]]:
    decode = load()
    decode([warm_up])
    return [timed(decode, sources) for sources in inputs]


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default=DEFAULT_CHECKPOINT)
    parser.add_argument("--documents", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--transformers-batches", type=int, nargs="*", default=[4, 16])
    parser.add_argument("--ctranslate-batches", nargs="*", default=["16x1", "8x2"], help="batch size x workers")
    parser.add_argument("--only", default="", help="run the decoders whose names match this regular expression")
    options = parser.parse_args()
    reader = WindowReader(options.model, 1024)
    texts = [row["document"] for row in read_documents(options.corpus, max(options.documents) + 1)]
    *sources, warm_up = (reader.read(text).tokens for text in texts)

    def contenders() -> Iterator[tuple[str, Callable[[], Decoder]]]:
        for precision in ("fp32", "fast"):
            yield f"faithsum {precision}", partial(ours, options.model, precision)
        yield "faithsum fp32, faithful", partial(faithful, options.model)
        for size in options.transformers_batches:
            yield f"transformers, batch {size}", partial(transformers, options.model, size)
        for size in options.transformers_batches[:1]:
            yield f"transformers, batch {size}, our allocator", partial(tuned_transformers, options.model, size)
        for kind in ("float32", "int8"):
            for shape in options.ctranslate_batches:
                yield (
                    f"CTranslate2 {kind}, {shape}",
                    partial(ctranslate, options.model, kind, *map(int, shape.split("x"))),
                )

    show("decoder", "documents", "seconds each", "tokens each", "equal to faithsum fp32")
    expected: dict[int, Tokens] = {}
    for name, load in contenders():
        if not re.search(options.only, name):
            continue
        results = in_own_process(measure, load, warm_up[:63] + warm_up[-1:], [sources[:n] for n in options.documents])
        for count, (seconds, found) in zip(options.documents, results, strict=True):
            equal = sum(a == b for a, b in zip(found, expected.setdefault(count, found), strict=True))
            show(name, count, seconds / count, sum(map(len, found)) // count, equal)


if __name__ == "__main__":
    main()
