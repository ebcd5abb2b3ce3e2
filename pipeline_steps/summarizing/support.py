"""Choosing among a document's candidate summaries by how well it supports them."""

from collections.abc import Sequence

from pipeline_steps.checking.claims import read_mentions, unsupported_mentions
from pipeline_steps.checking.evidence import SentenceIndex, stems
from pipeline_steps.text.sentences import split_sentences

# Summaries with no more than this share of new word pairs are all close to the document: the model's order stands.
CLOSE_ENOUGH = 0.25


class Support:
    def __init__(self, document: str) -> None:
        self.stated, self.index = read_mentions(document), SentenceIndex(document)

    def invents(self, summary: str) -> bool:
        return bool(unsupported_mentions(summary, self.stated))

    def best(self, candidates: Sequence[str]) -> int:
        """Of those that invent no name or number, the first with the fewest word pairs that the document lacks."""
        ranks = sorted(range(len(candidates)), key=lambda rank: self._novelty(candidates[rank]))
        return next((rank for rank in ranks if not self.invents(candidates[rank])), ranks[0])

    def without_inventions(self, summary: str) -> str:
        """The last resort: drop the sentences that invent. If that is all of them, quote the closest one."""
        if kept := [sentence for sentence in split_sentences(summary) if not self.invents(sentence)]:
            return "\n".join(kept)
        closest = self.index.sources(stems(summary)) or self.index.opening
        return " ".join(self.index.sentences[closest[0]].split()) if closest else ""

    def _novelty(self, summary: str) -> float:
        words = stems(summary)
        if len(words) < 2:
            return 1.0  # to say nothing is not to be supported
        return max(CLOSE_ENOUGH, self.index.novel_pairs(words))
