"""Setting each claim of a summary beside the passages that the entailment model will read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipeline_steps.checking.claims import Claim, read_claims, read_mentions
from pipeline_steps.checking.evidence import COMMON_STEMS, SentenceIndex, stems
from pipeline_steps.checking.mentions import Mention
from pipeline_steps.checking.pronouns import LOOK_BACK, with_referent
from pipeline_steps.checking.verdicts import Evidence
from pipeline_steps.checking.wording import closed, tidy
from pipeline_steps.text.sentences import Span

_CONTEXT_WORDS = 165
_CLOSE_COVERAGE = 0.6  # a sentence with this share of a claim's words is also read alone


@dataclass(frozen=True)
class Case:
    span: Span
    text: str  # as the model reads it
    context: str  # its sources, and what explains them
    closest: str | None  # the one sentence that says nearly the same, if there is one
    spliced: str  # its sources alone
    evidence: Sequence[Evidence]
    unsupported: Sequence[Mention]
    novel_pairs: float  # the share of its word pairs that the document lacks
    novel_run: int  # the most content words in a row that the document lacks
    share_read: float  # of the document's sentences, in the context


@dataclass(frozen=True)
class Remark:
    """A sentence that needs no model: a title, a preamble or a refusal."""

    span: Span
    unsupported: Sequence[Mention]
    is_harmless: bool


class Sources:
    """Read once, for all their summaries."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self.index, self.stated = texts, SentenceIndex(*texts), read_mentions(*texts)

    def cases(self, summary: str, by_line: bool = False) -> Iterator[Case | Remark]:
        """One for each sentence."""
        earlier: list[str] = []
        for claim in read_claims(summary, by_line):
            unsupported = claim.unsupported(summary, self.stated)
            quoted = claim.kind == "refusal" and self.index.novel_pairs(stems(claim.text)) == 0
            if claim.kind == "claim" or quoted:
                yield self._case(claim.span, self._worded(claim, earlier[-LOOK_BACK:]), unsupported)
                earlier.append(claim.text)
            else:
                yield Remark(claim.span, unsupported, is_harmless=claim.kind == "no_claim" and not unsupported)

    def _worded(self, claim: Claim, earlier: Sequence[str]) -> str:
        """With its label, unless that is in the writer's own words, and with the name that its pronoun stands for."""
        index, text = self.index, claim.text
        if claim.topic and all(word in index.holders or word in COMMON_STEMS for word in stems(claim.topic)):
            text = f"{claim.topic}: {text}"
        if not earlier:
            return text
        closest = self._closest(index.sources(stems(text)))
        return with_referent(text, earlier, {word for number in closest for word in index.stems[number]})

    def _case(self, span: Span, text: str, unsupported: Sequence[Mention]) -> Case:
        index, tokens, shown = self.index, stems(text), self.stated.restated(tidy(closed(text)))
        sources = index.sources(tokens)
        context = index.context(tokens, sources, _CONTEXT_WORDS)
        is_close = index.coverage(tokens, sources[:1]) >= _CLOSE_COVERAGE
        return Case(
            span=span,
            text=shown,
            context=index.passage(context),
            closest=index.passage(self._closest(sources)) if is_close else None,
            spliced=index.passage(sources or index.opening),
            evidence=[self._evidence(number) for number in index.with_leads(sources)],
            unsupported=unsupported,
            novel_pairs=index.novel_pairs(tokens),
            novel_run=index.novel_run(shown),
            share_read=len(context) / (len(index.read) or 1),
        )

    def _closest(self, sources: Sequence[int]) -> list[int]:
        return [sources[0], *self.index.antecedents(sources[0])] if sources else []

    def _evidence(self, number: int) -> Evidence:
        (start, end), origin = self.index.read[number].span, self.index.origins[number]
        return Evidence(start, end, self.texts[origin][start:end], origin)
