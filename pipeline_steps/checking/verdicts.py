"""What the `nli` metric says about a summary, sentence by sentence. Offsets count characters."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Literal

from pipeline_steps.checking.mentions import Mention

THRESHOLD = 0.5

Finding = Literal["supported", "contradicted", "unsupported", "no_claim"]


@dataclass(frozen=True)
class Evidence:
    """A sentence of a source, at its offsets within that source."""

    start: int
    end: int
    text: str
    source: int = 0  # the index among the sources


@dataclass(frozen=True)
class Verdict:
    """A sentence of the summary."""

    start: int
    end: int
    text: str
    score: float  # from 0 to 1
    evidence: Sequence[Evidence]  # the closest first
    unsupported: Sequence[Mention]  # the names and numbers that the document lacks
    verdict: Finding

    @property
    def supported(self) -> bool:
        """Whether nothing is wrong with it, which also holds for a line that claims nothing."""
        return self.verdict in ("supported", "no_claim")


@dataclass(frozen=True)
class CheckedSummary:
    sentences: Sequence[Verdict]
    stand_in: str | None = None  # the model, if it is not the one that the scores were fitted to

    @property
    def claims(self) -> list[Verdict]:
        """The sentences that count."""
        return [sentence for sentence in self.sentences if sentence.verdict != "no_claim"]

    @property
    def supported(self) -> bool:
        """A summary that claims nothing does not pass."""
        return bool(self.claims) and all(claim.supported for claim in self.claims)

    @property
    def score(self) -> float:
        """The claims' mean, from 0 to 1."""
        return fmean([claim.score for claim in self.claims] or [0])

    def __bool__(self) -> bool:
        return self.supported

    def as_dict(self) -> dict[str, Any]:
        """What `faithsum check --json` prints."""
        sentences = [{"supported": sentence.supported, **asdict(sentence)} for sentence in self.sentences]
        return {
            "supported": self.supported,
            "score": self.score,
            "stand_in": self.stand_in,
            "sentences": sentences,
        }
