"""Making QA pairs in rank order, and keeping those whose answer comes back."""

from bisect import bisect_right
from dataclasses import dataclass, field

from pipeline_steps.config.guidance import QaSettings
from pipeline_steps.corpus.entities import NOUN_CHUNK
from pipeline_steps.decoding.questions import Answerer, QuestionGenerator, load_answerer
from pipeline_steps.guidance.echo import echo_question
from pipeline_steps.metrics.squad import answer_words
from pipeline_steps.tables import Row

CHARACTERS_PER_SENTENCE = 400  # on either side of an answer; bounds text that has no punctuation
SMALLEST_ROUND = 16  # a round costs about the same for fewer questions


@dataclass
class _Progress:
    row: Row
    pairs: list[Row] = field(default_factory=list)
    questions: set[str] = field(default_factory=set)  # normalized, of the verified pairs

    @property
    def waiting(self) -> list[int]:
        return self.row["ranking"][len(self.pairs) :]


class _Attempt:
    """One candidate answer, and how its latest question fared."""

    def __init__(self, row: Row, index: int) -> None:
        self.row, self.index, self.names = row, index, _names(row, index)
        self.label, self.mention = row["candidates"][index]["label"], row["candidates"][index]["mentions"][0]
        self.answer = " ".join(row["document"][self.mention["start"] : self.mention["end"]].split())
        self.ask("", "")

    def ask(self, question: str, asked_by: str) -> None:
        self.question, self.asked_by = question, asked_by
        self.refusal = _fault_of(question, self.names)
        self.predicted_answer: str | None = None

    def passage(self, sentences: int) -> str:
        return passage_around(self.row, self.mention, sentences)

    def echo(self) -> str:
        text, (start, end) = self.row["document"], _passage_span(self.row, self.mention, 1)
        return echo_question(text[start : self.mention["start"]], text[self.mention["end"] : end], self.label)

    def pair(self) -> Row:
        return {
            "id": self.row["id"],
            "candidate": self.index,
            "answer": self.answer,
            "question": self.question,
            "asked_by": self.asked_by,
            "predicted_answer": self.predicted_answer,
            "refusal": self.refusal,
            "confidence": _confidence(self.row, self.index),
        }


class PairMaker:
    def __init__(self, settings: QaSettings, generator: QuestionGenerator, answerer: Answerer) -> None:
        self.settings, self.generator, self.answerer = settings, generator, answerer

    @classmethod
    def load(cls, settings: QaSettings) -> "PairMaker":
        return cls(settings, QuestionGenerator(settings.generator), load_answerer(settings.answerer))

    def make(self, rows: list[Row]) -> list[list[Row]]:
        """Every pair tried for each row of `document`, `sentences`, `candidates` and their ranks, best first."""
        documents = [_Progress(row) for row in rows]
        while unfinished := [document for document in documents if document.waiting and self._wanted(document)]:
            least_tries = -(-SMALLEST_ROUND // len(unfinished))
            tries = [
                (document, candidate)
                for document in unfinished
                for candidate in document.waiting[: max(self._wanted(document), least_tries)]
            ]
            for (document, _), pair in zip(tries, self._round_trip(tries), strict=True):
                # Spare tries past the last one needed are dropped, so the table does not depend on the batch.
                if self._wanted(document):
                    self._record(document, pair)
        return [document.pairs for document in documents]

    def _wanted(self, document: _Progress) -> int:
        if self.settings.mode == "pool":
            return len(document.waiting)
        return self.settings.pairs - len(document.questions)

    def _round_trip(self, tries: list[tuple[_Progress, int]]) -> list[Row]:
        """The generator asks first. It garbles most questions about noun phrases, so it is spared those."""
        settings, attempts = self.settings, [_Attempt(document.row, index) for document, index in tries]
        named = [attempt for attempt in attempts if not settings.echo_questions or attempt.label != NOUN_CHUNK]
        contexts = [attempt.passage(settings.question_sentences) for attempt in named]
        for attempt, question in zip(named, self.generator.ask([a.answer for a in named], contexts), strict=True):
            attempt.ask(question.text, "generator")
            if attempt.refusal is None and question.fluency < settings.min_fluency:
                attempt.refusal = "the generator is unsure of the question"
        self._verify(named)

        if settings.echo_questions:
            failed = [attempt for attempt in attempts if attempt.refusal]
            for attempt in failed:
                attempt.ask(attempt.echo(), "echo")
            self._verify(failed)
        return [attempt.pair() for attempt in attempts]

    def _verify(self, attempts: list[_Attempt]) -> None:
        sound = [attempt for attempt in attempts if attempt.refusal is None]
        passages = [attempt.passage(self.settings.passage_sentences) for attempt in sound]
        for attempt, found in zip(sound, self.answerer.answer([a.question for a in sound], passages), strict=True):
            attempt.predicted_answer = found.text
            if _normalized(found.text) not in attempt.names:
                attempt.refusal = "another answer came back"
            elif found.answerability < self.settings.min_answerability:
                attempt.refusal = "the passage does not answer it"

    def _record(self, document: _Progress, pair: Row) -> None:
        question = _normalized(pair["question"])
        if pair["refusal"] is None and question in document.questions:
            pair["refusal"] = "a better answer has the same question"
        verified = pair["refusal"] is None
        selected = verified and len(document.questions) < self.settings.pairs
        document.pairs.append(pair | {"rank": len(document.pairs), "verified": verified, "selected": selected})
        if verified:
            document.questions.add(question)


def passage_around(row: Row, mention: Row, count: int) -> str:
    """`count` sentences with the mention in the middle, or as near to it as the document's edges allow."""
    return " ".join(row["document"][slice(*_passage_span(row, mention, count))].split())


def _passage_span(row: Row, mention: Row, count: int) -> tuple[int, int]:
    sentences = row["sentences"]
    holding = bisect_right(sentences, mention["start"], key=lambda sentence: sentence["start"]) - 1
    first = max(0, min(holding - count // 2, len(sentences) - count))
    chosen = sentences[first : first + count]
    reach = CHARACTERS_PER_SENTENCE * count
    start = max(chosen[0]["start"], mention["start"] - reach)
    return start, min(max(chosen[-1]["end"], mention["end"]), mention["end"] + reach)


def _confidence(row: Row, candidate: int) -> float:
    """That a summary needs the answer: the oracle's label, or the extractor's probability."""
    return float(row["candidate_labels" if "candidate_labels" in row else "candidate_scores"][candidate])


def _normalized(text: str) -> str:
    return " ".join(answer_words(text))


def _names(row: Row, candidate: int) -> set[str]:
    """Every form in which the document mentions a candidate."""
    mentions = row["candidates"][candidate]["mentions"]
    return {_normalized(row["document"][span["start"] : span["end"]]) for span in mentions} - {""}


def _fault_of(question: str, names: set[str]) -> str | None:
    words = _normalized(question.replace("'s ", " ").replace("’s ", " "))
    if not words or not question.rstrip("\"' ").endswith("?"):
        return "not a question"
    if any(f" {name} " in f" {text} " for name in names for text in (words, _normalized(question))):
        return "the question holds the answer"
    return None
