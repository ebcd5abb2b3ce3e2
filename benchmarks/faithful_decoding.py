"""What faithful decoding changes, judged by tools that take no part in it.

Names are tagged by `dslim/bert-base-NER` and numbers by their digits. One is unsupported if the document
lacks any of its words. QuestEval's precision uses stand-in models.
"""

import json
import re
import time
from pathlib import Path
from statistics import fmean

from scipy.stats import ttest_rel
from transformers import pipeline

from benchmarks.corpus import parser_with_corpus, read_documents
from benchmarks.timing import show
from faithsum import score
from pipeline_steps.batching import chunks
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT, DecodingSettings
from pipeline_steps.config.metrics import QuestEvalSettings, ScoringSettings
from pipeline_steps.hub import locate
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.questeval import QuestEval
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
from pipeline_steps.tables import Row

QUESTEVAL = QuestEvalSettings(
    question_model="google/flan-t5-base", answer_model="distilbert/distilbert-base-cased-distilled-squad"
)
_WORD = re.compile(r"[^\W\d_]{2,}|\d+")


def summarize(model: str, rows: list[Row], faithful: bool, precision: str) -> tuple[list[str], float]:
    """The summaries, and the processor's seconds for each."""
    writer = Seq2SeqWriter(model, DecodingSettings(faithful=faithful, precision=precision))
    start = time.process_time()
    summaries = [result["summary"] for block in chunks(rows, 100) for result in writer.write(block)]
    return summaries, (time.process_time() - start) / len(rows)


def invents(tagger, document: str, summary: str) -> bool:
    claimed = [summary[name["start"] : name["end"]] for name in tagger(summary)] + re.findall(r"\d+", summary)
    return not set(_WORD.findall(" ".join(claimed).casefold())) <= set(_WORD.findall(document.casefold()))


def measure(rows: list[Row], systems: list[list[str]], precision: str) -> dict[str, list[list[float]]]:
    """Each measure's value for each system and document. Equal summaries are judged once."""
    documents = [row["document"] for row in rows]
    pairs = list(dict.fromkeys(pair for summaries in systems for pair in zip(documents, summaries, strict=True)))
    tagger = pipeline("token-classification", str(locate("dslim/bert-base-NER")), aggregation_strategy="first")
    invented = {pair: 100.0 * invents(tagger, *pair) for pair in pairs}
    questeval = QuestEval(ScoringSettings(questeval=QUESTEVAL, precision=precision))
    examples = [Example("", summary, [], document) for document, summary in pairs]
    found = [100 * value for block in chunks(examples, 64) for value in questeval.precision(block)]
    by_pair = {
        "with an unsupported name or number, %": invented,
        "QuestEval precision": dict(zip(pairs, found, strict=True)),
    }
    measures = {
        name: [[values[pair] for pair in zip(documents, summaries, strict=True)] for summaries in systems]
        for name, values in by_pair.items()
    }
    references = [row["summary"] for row in rows]
    scored = [
        score(summaries, references=references, documents=documents, metrics=["rouge", "copying", "length"])
        for summaries in systems
    ]
    for column in ("rouge1", "rouge2", "rougeL", "copy_rate", "length"):
        measures[column] = [[row[column] for row in summaries.rows] for summaries in scored]
    return measures


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--model", default=DEFAULT_CHECKPOINT)
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--precision", default="fast")
    parser.add_argument("--output", type=Path, help="write both summaries of each document to this JSON file")
    options = parser.parse_args()
    rows = read_documents(options.corpus, options.documents)
    (plain, plain_time), (faithful, faithful_time) = (
        summarize(options.model, rows, on, options.precision) for on in (False, True)
    )
    if options.output:
        options.output.write_text(json.dumps({"plain": plain, "faithful": faithful}, indent=1))
    show("measure", "plain", "faithful", "p (paired t-test)")
    show("processor seconds a document", plain_time, faithful_time, "")
    show("summaries changed", "", sum(a != b for a, b in zip(plain, faithful, strict=True)), "")
    for name, (before, after) in measure(rows, [plain, faithful], options.precision).items():
        show(name, fmean(before), fmean(after), f"{ttest_rel(before, after).pvalue:.2g}")


if __name__ == "__main__":
    main()
