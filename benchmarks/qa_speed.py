"""Eight verified QA pairs a document, beside QuestEval's procedure with the same models.

That procedure asks about every named entity and noun chunk, with the whole document as context and every
input padded to 512 tokens, through transformers. It takes minutes a document, and every candidate costs the
same, so it is timed on `--peer-candidates` of them and scaled to their true number.
"""

import torch
from transformers import AutoModelForQuestionAnswering

from benchmarks.corpus import parser_with_corpus, read_documents, with_entities
from benchmarks.timing import show, timed
from pipeline_steps.batching import chunks
from pipeline_steps.config.guidance import QaSettings
from pipeline_steps.guidance.oracle import label_candidates
from pipeline_steps.guidance.pairs import PairMaker
from pipeline_steps.hub import locate
from pipeline_steps.metrics.rouge import tokenize
from pipeline_steps.models.checkpoints import load_pretrained
from pipeline_steps.models.tokenization import load_tokenizer
from pipeline_steps.tables import Row
from pipeline_steps.text.spacy_models import load_spacy_model

SETTINGS = QaSettings()
PADDED = {"padding": "max_length", "max_length": 512, "truncation": True, "return_tensors": "pt"}


def with_oracle_ranking(row: Row) -> Row:
    texts = [candidate["text"] for candidate in row["candidates"]]
    reference = [tokenize(line) for line in row["summary"].splitlines()]
    _, labels, ranking = label_candidates(texts, range(len(texts)), reference, SETTINGS.pairs)
    return row | {"candidate_labels": labels, "ranking": ranking}


def peer_seconds_per_candidate(tries: list[tuple[str, str]], batch_sizes: list[int]) -> float:
    asker, asker_tokenizer = (
        load_pretrained(SETTINGS.generator.model),
        load_tokenizer(SETTINGS.generator.model),
    )
    answerer = AutoModelForQuestionAnswering.from_pretrained(locate(SETTINGS.answerer.model))
    answerer_tokenizer = load_tokenizer(SETTINGS.answerer.model)

    @torch.inference_mode()
    def round_trips(size: int) -> None:
        for batch in chunks(tries, size):
            # The instruction comes first, since this procedure cuts an input's end. It decodes greedily.
            prompts = [
                f'Ask a question whose answer is "{answer}" about this passage: {text}' for answer, text in batch
            ]
            asked = asker.generate(**asker_tokenizer(prompts, **PADDED), max_length=20)
            questions = asker_tokenizer.batch_decode(asked, skip_special_tokens=True)
            answerer(**answerer_tokenizer(questions, [text for _, text in batch], **PADDED))

    return min(timed(round_trips, size)[0] for size in batch_sizes) / len(tries)


def main() -> None:
    parser = parser_with_corpus(__doc__)
    parser.add_argument("--documents", type=int, nargs="+", default=[1, 24])
    parser.add_argument("--peer-candidates", type=int, default=16)
    parser.add_argument("--peer-batches", type=int, nargs="+", default=[4, 16])
    options = parser.parse_args()
    found = with_entities(read_documents(options.corpus, max(options.documents) + 1))
    *rows, warm_up = map(with_oracle_ranking, found)
    docs = load_spacy_model().pipe(row["document"] for row in rows)
    candidates = [[(span.text, doc.text) for span in (*doc.ents, *doc.noun_chunks)] for doc in docs]
    every = [candidate for of_document in candidates for candidate in of_document]
    sample = every[:: max(1, len(every) // options.peer_candidates)][: options.peer_candidates]
    maker = PairMaker.load(SETTINGS)
    maker.make([warm_up])
    each = peer_seconds_per_candidate(sample, options.peer_batches)
    show("documents", "seconds each", "tried", "selected", "QuestEval's candidates", "its seconds", "ratio")
    for count in options.documents:
        seconds, made = timed(maker.make, rows[:count])
        pairs, theirs = (
            [pair for of_document in made for pair in of_document],
            sum(map(len, candidates[:count])) / count,
        )
        selected = sum(pair["selected"] for pair in pairs) / count
        show(
            count,
            seconds / count,
            len(pairs) / count,
            selected,
            theirs,
            each * theirs,
            each * theirs * count / seconds,
        )


if __name__ == "__main__":
    main()
