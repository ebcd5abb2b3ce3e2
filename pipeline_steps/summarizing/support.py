"""What a document says of its candidate summaries, before any model has read them."""

from collections.abc import Collection, Sequence

from pipeline_steps.checking.cases import Case, Remark, Sources
from pipeline_steps.checking.claims import unsupported_mentions
from pipeline_steps.checking.evidence import stems
from pipeline_steps.checking.weighing import CLOSE_ENOUGH

_QUOTED_COVERAGE = 0.5  # a sentence with this share of a failed line's words takes its place
# To leave out one of these is not to copy.
_QUALIFIERS = frozenset(stems("no not t never nor neither without if unless whether until deny denied false wrongly"))


class Support:
    def __init__(self, document: str) -> None:
        self.sources = Sources([document])
        self.index = self.sources.index

    def invents(self, summary: str) -> bool:
        return bool(unsupported_mentions(summary, self.sources.stated))

    def order(self, candidates: Sequence[str]) -> list[int]:
        """First those that invent no name or number, and of those the ones with the fewest new word pairs.

        Among those that are close to the document, the model's order stands.
        """
        return sorted(range(len(candidates)), key=lambda n: (self.invents(candidates[n]), self._novelty(candidates[n])))

    def by_line(self, summary: str) -> list[tuple[int, Case | Remark]]:
        return [(summary.count("\n", 0, case.span.start), case) for case in self.sources.cases(summary)]

    def is_copy(self, claim: str) -> bool:
        """Whether it is an unbroken part of one statement, and the rest of that does not take it back."""
        tokens = stems(claim)
        for number in self.index.sources(tokens)[:1]:
            before, found, after = f" {' '.join(self.index.stems[number])} ".partition(f" {' '.join(tokens)} ")
            asks = self.index.sentences[number].endswith("?") and not claim.endswith("?")
            return bool(found) and not asks and _QUALIFIERS.isdisjoint(f"{before} {after}".split())
        return False

    def with_quotes(self, summary: str, failed: Collection[int]) -> str:
        """A failed line gives way to the sentence that it nearly says, unless another line says that already."""
        lines = list(map(stems, summary.split("\n")))
        closest = [self.index.sources(tokens)[:1] for tokens in lines]
        said = {number for place, own in enumerate(closest) if place not in failed for number in own}
        kept = []
        for place, (line, own) in enumerate(zip(summary.split("\n"), closest, strict=True)):
            if place not in failed:
                kept.append(line)
            elif self.index.coverage(lines[place], own) >= _QUOTED_COVERAGE and own[0] not in said:
                kept.append(self.index.quote(own[0]))
                said.add(own[0])
        return "\n".join(kept)

    def closest_quote(self, summary: str) -> str:
        closest = self.index.sources(stems(summary)) or self.index.opening
        return self.index.quote(closest[0]) if closest else ""

    def _novelty(self, summary: str) -> float:
        words = stems(summary)
        if len(words) < 2:
            return 1.0  # to say nothing is not to be supported
        return max(CLOSE_ENOUGH, self.index.novel_pairs(words))
