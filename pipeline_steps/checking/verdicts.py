"""What the `nli` metric says about a summary, sentence by sentence. Offsets count characters."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from pipeline_steps.checking.mentions import Mention

THRESHOLD = 0.5


@dataclass(frozen=True)
class Evidence:
    """A sentence of the document."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Verdict:
    """A sentence of the summary."""

    start: int
    end: int
    text: str
    score: float  # from 0 to 1
    evidence: Sequence[Evidence]  # the closest first
    unsupported: Sequence[Mention]  # the names and numbers that the document lacks

    @property
    def supported(self) -> bool:
        return self.score >= THRESHOLD


@dataclass(frozen=True)
class CheckedSummary:
    sentences: Sequence[Verdict]
    stand_in: str | None = None  # the model, if it is not the one that the scores were fitted to

    @property
    def supported(self) -> bool:
        return bool(self.sentences) and all(sentence.supported for sentence in self.sentences)

    @property
    def score(self) -> float:
        """The sentences' mean, from 0 to 1."""
        return fmean([sentence.score for sentence in self.sentences] or [0])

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
