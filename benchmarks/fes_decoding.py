"""FES's decoding beside the plain backbone's. Untrained, both write the same summaries, so the work compares."""

from benchmarks.corpus import fes_examples, parser_with_corpus
from benchmarks.timing import show, timed
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT, DecodingSettings
from pipeline_steps.config.model import PAPER, FesSettings
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.models.summarizer import SummarizerModel


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default=DEFAULT_CHECKPOINT)
    parser.add_argument("--documents", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--paper", action="store_true", help="time `fes_paper`")
    options = parser.parse_args()
    *examples, warm_up = fes_examples(options.corpus, max(options.documents) + 1, options.model)
    plain = BeamSummarizer.load(options.model, DecodingSettings())
    model = for_inference(SummarizerModel(plain.model.backbone, PAPER if options.paper else FesSettings()), "auto")
    fes = BeamSummarizer(model, plain.search, plain.max_source_tokens, pair_strength=0)
    fes.hypotheses([warm_up])
    show("documents", "backbone, seconds each", "FES, seconds each", "slower by, %")
    for count in options.documents:
        with_fes, without = (timed(summarizer.hypotheses, examples[:count])[0] / count for summarizer in (fes, plain))
        show(count, without, with_fes, round(100 * (with_fes / without - 1)))


if __name__ == "__main__":
    main()
