"""QuestEval (Scialom et al., 2021): do a summary and its document answer each other's questions alike?"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean, harmonic_mean
from typing import NamedTuple, TypeVar

from pipeline_steps.checking.evidence import SentenceIndex, stems
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.decoding.prompted import PromptedModel
from pipeline_steps.decoding.questions import Answer, QuestionGenerator, load_answerer
from pipeline_steps.metrics.bertscore import BertScore
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.squad import answer_f1
from pipeline_steps.text.spacy_models import load_spacy_model

T = TypeVar("T")
R = TypeVar("R")
_PASSAGE_WORDS = 300  # what fits a 512-token prompt


class Probe(NamedTuple):
    """A question, and the answer that it was written for."""

    question: str
    expected: str


class _Questioner:
    """The models, each called once for a whole batch and once for each distinct input."""

    def __init__(self, settings: ScoringSettings, question_length: int) -> None:
        questeval = settings.questeval
        self.generator = QuestionGenerator(questeval.asking(question_length, settings.precision))
        self.answerer = load_answerer(questeval.answering(settings.precision))
        prompt = "{answer} </s> {question} </s> {context}"
        self.weighter = (
            PromptedModel(questeval.weighter, prompt, 1, 2, settings.precision) if questeval.weighter else None
        )
        self.nlp = load_spacy_model(questeval.spacy_model)
        self.sentence_limit = questeval.answer_sentences

    def opening(self, text: str) -> str:
        """The first sentences. By the package's rule, one ends with the punctuation that follows . ! or ?"""
        tokens = self.nlp.tokenizer(text[: 2000 * self.sentence_limit])
        starts, ended = [0], False
        for token in tokens:
            if ended and not token.is_punct:
                starts.append(token.i)
                ended = False
            else:
                ended |= token.text in (".", "!", "?")
        bounds = [*starts, len(tokens)][: self.sentence_limit + 1]
        return " ".join(tokens[start:end].text for start, end in pairwise(bounds))

    def ask(self, sources: Sequence[str], contexts: Sequence[str]) -> list[list[Probe]]:
        """A question about each context for every named entity and noun phrase of its source."""
        found = [[span.text for span in (*doc.ents, *doc.noun_chunks)] for doc in self.nlp.pipe(sources)]
        inputs = [[(answer, context) for answer in of_text] for of_text, context in zip(found, contexts, strict=True)]
        questions = _for_all(lambda pairs: [q.text for q in self.generator.ask(*zip(*pairs, strict=True))], inputs)
        return [
            list(map(Probe, map(_closed_up, of_text), answers))
            for of_text, answers in zip(questions, found, strict=True)
        ]

    def answer(self, inputs: Sequence[Sequence[tuple[str, str]]]) -> list[list[Answer]]:
        """Takes groups of (question, context)."""
        found = _for_all(lambda pairs: self.answerer.answer(*zip(*pairs, strict=True)), inputs)
        return [[answer._replace(text=_closed_up(answer.text)) for answer in answers] for answers in found]

    def answer_from(self, probes: Sequence[Sequence[Probe]], texts: Sequence[str]) -> list[list[Answer]]:
        return self.answer([[(p.question, text) for p in of_text] for of_text, text in zip(probes, texts, strict=True)])

    def importance(self, probes: Sequence[Sequence[Probe]], documents: Sequence[str]) -> list[list[float]]:
        """The weighter's probability that a summary should answer each question."""
        if (model := self.weighter) is None:
            return [[1.0] * len(of_text) for of_text in probes]
        true = model.tokenizer("true", add_special_tokens=False).input_ids[0]

        def weigh(inputs: list[tuple[Probe, str]]) -> list[float]:
            fields = [{"answer": p.expected, "question": p.question, "context": text} for p, text in inputs]
            return [of_text.watched_probability for of_text in model.complete(fields, true)]

        return _for_all(weigh, [[(p, text) for p in of_text] for of_text, text in zip(probes, documents, strict=True)])


class QuestEval(_Questioner):
    """The paper's score: the harmonic mean of precision and recall."""

    def __init__(self, settings: ScoringSettings) -> None:
        super().__init__(settings, question_length=32)

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        return [
            _columns("questeval", harmonic_mean([precision, recall]), precision, recall)
            for precision, recall in zip(self.precision(examples), self.recall(examples), strict=True)
        ]

    def precision(self, examples: Sequence[Example]) -> list[float]:
        """How alike the document and the summary answer the summary's questions."""
        probes = self._verified([example.summary for example in examples])
        inputs = []
        for example, of_summary in zip(examples, probes, strict=True):
            index = SentenceIndex(example.document)
            inputs.append([(probe.question, _passage(index, probe)) for probe in of_summary])
        return [
            fmean([answer_f1(a.text, p.expected) for a, p in zip(answers, of_summary, strict=True)] or [0])
            for answers, of_summary in zip(self.answer(inputs), probes, strict=True)
        ]

    def recall(self, examples: Sequence[Example]) -> list[float]:
        """How many of the document's questions, by weight, the summary can answer."""
        probes = self._verified([self.opening(example.document) for example in examples])
        answers = self.answer_from(probes, [example.summary for example in examples])
        weights = self.importance(probes, [example.document for example in examples])
        return [
            fmean([answer.answerability for answer in of_text], importance) if sum(importance) else 0.0
            for of_text, importance in zip(answers, weights, strict=True)
        ]

    def _verified(self, texts: Sequence[str]) -> list[list[Probe]]:
        """The distinct questions whose answer comes back from the text that they were written for."""
        probes = [list(dict.fromkeys(of_text)) for of_text in self.ask(texts, texts)]
        return [
            [p for p, answer in zip(of_text, answers, strict=True) if answer_f1(answer.text, p.expected) >= 0.5]
            for of_text, answers in zip(probes, self.answer_from(probes, texts), strict=True)
        ]


class Exchange(NamedTuple):
    """One text's questions, and the other text's answers."""

    probes: list[Probe]
    answers: list[Answer]


class ArithmeticQuestEval(_Questioner):
    """The score of the `questeval` package 0.2.4: the mean of answerability, F1 and BERTScore, both ways."""

    def __init__(self, settings: ScoringSettings) -> None:
        super().__init__(settings, question_length=20)
        self.similarity = BertScore(settings.questeval.similarity, settings.precision)

    def __call__(self, examples: Sequence[Example]) -> list[dict[str, float]]:
        return self.grade(examples, self.exchanges(examples))

    def exchanges(self, examples: Sequence[Example]) -> list[Exchange]:
        """Those that the summaries open, then those that the documents open."""
        summaries, documents = [e.summary for e in examples], [e.document for e in examples]
        texts = [*summaries, *documents]
        probes = self.ask(list(map(self.opening, texts)), texts)
        return list(map(Exchange, probes, self.answer_from(probes, [*documents, *summaries])))

    def grade(self, examples: Sequence[Example], exchanges: Sequence[Exchange]) -> list[dict[str, float]]:
        count = len(examples)
        pairs = [[(a.text, p.expected) for p, a in zip(*exchange, strict=True)] for exchange in exchanges]
        agreements = [
            [
                fmean(min(max(x, 0), 1) for x in (answer.answerability, answer_f1(*pair), similarity.f1))
                for answer, pair, similarity in zip(exchange.answers, of_summary, similarities, strict=True)
            ]
            for exchange, of_summary, similarities in zip(
                exchanges, pairs, _for_all(self.similarity.compare, pairs), strict=True
            )
        ]
        if self.weighter:
            # The package multiplies by one minus the weighter's "true", and does not normalize.
            weights = self.importance([e.probes for e in exchanges[count:]], [e.document for e in examples])
            for of_summary, importance in zip(agreements[count:], weights, strict=True):
                of_summary[:] = [value * (1 - weight) for value, weight in zip(of_summary, importance, strict=True)]
        means = [fmean(of_summary or [0]) for of_summary in agreements]
        return [
            _columns("questeval_arithmetic", (precision + recall) / 2, precision, recall)
            for precision, recall in zip(means[:count], means[count:], strict=True)
        ]


def _passage(index: SentenceIndex, probe: Probe) -> str:
    """The whole document if it fits the model, else its part that bears on the question."""
    claim = stems(f"{probe.question} {probe.expected}")
    return " ".join(index.sentences[n] for n in index.context(claim, index.sources(claim), _PASSAGE_WORDS))


def _closed_up(text: str) -> str:
    return re.sub(r" (?=[.,!?]|n't|'(?:m|s|ve|re))", "", text).replace(" ' ", "'")


def _for_all(function: Callable[[list[T]], Sequence[R]], groups: Sequence[Sequence[T]]) -> list[list[R]]:
    distinct = list(dict.fromkeys(item for group in groups for item in group))
    results = dict(zip(distinct, function(distinct) if distinct else [], strict=True))
    return [[results[item] for item in group] for group in groups]


def _columns(name: str, score: float, precision: float, recall: float) -> dict[str, float]:
    return {name: 100 * score, f"{name}_precision": 100 * precision, f"{name}_recall": 100 * recall}
