"""The `nli` score and `check`: find each summary sentence's evidence, and judge whether it supports the sentence.

A sentence is supported if an entailment model says so and the document holds all of its names and numbers.
That verdict is half of the score. The other half grades it, so that systems and candidates can be ranked.
"""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.checking.evidence import SentenceIndex, pieces, stems
from pipeline_steps.checking.mentions import DocumentMentions, Mention
from pipeline_steps.checking.verdicts import THRESHOLD, Evidence, Verdict
from pipeline_steps.config.metrics import NliSettings, SentenceMode
from pipeline_steps.config.precision import Precision
from pipeline_steps.text.sentences import Span, line_spans, prose_spans, without_list_marks

_SURE_ODDS = 2.0  # below these log-odds, the model reads more of the document
_CONTEXT_WORDS = 300
_BETWEEN = "\n\n"


class Signals(NamedTuple):
    """What is known about one sentence."""

    source_odds: float  # log-odds of entailment by the few closest sentences
    best_odds: float  # by those or by a wider context, whichever are higher
    unsupported_name: float
    unsupported_number: float
    novel_bigrams: float  # a share; a splice of two sentences shows here even when the model accepts it


# A logistic model of AggreFact's validation labels, from `python -m benchmarks.faithfulness_fit`.
WEIGHTS = Signals(0.1, 0.1, -0.63, -1.52, -2.17)
BIAS = 1.77


def support_score(signals: Signals) -> float:
    """From 0 to 1, and at least 0.5 just when the sentence is supported."""
    supported = signals.best_odds > 0 and not (signals.unsupported_name or signals.unsupported_number)
    odds = BIAS + sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))
    return (supported + 1 / (1 + math.exp(-odds))) / 2


@dataclass(frozen=True)
class Claim:
    """A summary sentence, and where its document bears on it."""

    span: Span
    text: str
    stems: list[str]
    index: SentenceIndex
    sources: list[int]
    unsupported: list[Mention]

    def beside(self, sentences: Sequence[int]) -> tuple[str, str]:
        """The entailment model's premise and hypothesis."""
        return _tidy(" ".join(self.index.sentences[number] for number in sentences)), _tidy(self.text)


class SupportJudge:
    def __init__(self, settings: NliSettings, precision: Precision, sentences: SentenceMode = "auto") -> None:
        self.classifier = SupportClassifier(settings.model, precision)
        self.spans = line_spans if sentences == "lines" else prose_spans

    def judge(self, pairs: Sequence[tuple[str | Sequence[str], str]]) -> list[list[Verdict]]:
        """The sentences of each (document, summary). Repeated documents and sentences are read once."""
        sources = [[document] if isinstance(document, str) else document for document, _ in pairs]
        claims = self.claims([(_BETWEEN.join(texts), pair[1]) for texts, pair in zip(sources, pairs, strict=True)])
        signals = iter(self.signals([claim for of_summary in claims for claim in of_summary]))
        return [
            [_verdict(claim, next(signals), texts) for claim in of_summary]
            for of_summary, texts in zip(claims, sources, strict=True)
        ]

    def claims(self, pairs: Sequence[tuple[str, str]]) -> list[list[Claim]]:
        read = {text: (SentenceIndex(text), DocumentMentions(text)) for text in {text for text, _ in pairs}}
        return [list(self._claims(summary, *read[document])) for document, summary in pairs]

    def signals(self, claims: Sequence[Claim]) -> list[Signals]:
        close = self.classifier.log_odds([c.beside(sorted(c.sources) or c.index.opening) for c in claims])
        unsure = {n: claim for n, claim in enumerate(claims) if close[n] <= _SURE_ODDS}
        wider = [c.beside(c.index.context(c.stems, c.sources, _CONTEXT_WORDS)) for c in unsure.values()]
        wide = dict(zip(unsure, self.classifier.log_odds(wider), strict=True))
        return [
            Signals(
                source_odds=close[n],
                best_odds=max(close[n], wide.get(n, -math.inf)),
                unsupported_name=any(mention.kind == "name" for mention in claim.unsupported),
                unsupported_number=any(mention.kind == "number" for mention in claim.unsupported),
                novel_bigrams=claim.index.novel_pairs(claim.stems),
            )
            for n, claim in enumerate(claims)
        ]

    def _claims(self, summary: str, index: SentenceIndex, stated: DocumentMentions) -> Iterator[Claim]:
        for span in pieces(summary, self.spans(without_list_marks(summary))):
            text = summary[span.start : span.end]
            if tokens := stems(text):
                unsupported = [
                    replace(mention, start=span.start + mention.start, end=span.start + mention.end)
                    for mention in stated.unsupported(re.sub(r"\s", " ", text))
                ]
                yield Claim(span, text, tokens, index, index.sources(tokens), unsupported)


def _verdict(claim: Claim, signals: Signals, sources: Sequence[str]) -> Verdict:
    starts = [0, *accumulate(len(text) + len(_BETWEEN) for text in sources)]
    evidence = []
    for number in claim.sources:
        start, end = claim.index.spans[number]
        source = bisect(starts, start) - 1
        evidence.append(Evidence(start - starts[source], end - starts[source], claim.index.sentences[number], source))
    score = support_score(signals)
    return Verdict(
        *claim.span,
        claim.text,
        score,
        evidence,
        claim.unsupported,
        "supported" if score >= THRESHOLD else "unsupported",
    )


def _tidy(text: str) -> str:
    """Tokenized text, written as the model saw text in training."""
    text = re.sub(r"` ?` ?| ?''", '"', " ".join(text.split()))
    return re.sub(r" (?=[.,;:!?](?: |$)|'s\b|n't\b)", "", text)
