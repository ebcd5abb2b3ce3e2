"""A finished model, opened to be trained further."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pipeline_steps.tables import Provenance, Row

if TYPE_CHECKING:
    from torch import nn


class Student(Protocol):
    @property
    def network(self) -> "nn.Module":
        """It has the method `target_log_probs`, which `RankedModel` describes."""
        ...

    def example(self, row: Row, summaries: list[str]) -> Row:
        """What the network takes for a document and its guidance, with these summaries as `targets`."""
        ...

    def places_of(self, text: str, start: int, end: int) -> range:
        """Where those characters of a `target_text` stand among its tokens."""
        ...

    def save(self, folder: Path, ranking: Provenance) -> None:
        """A folder that its kind of system loads as it did the one that it came from."""
        ...
