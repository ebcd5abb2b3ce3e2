"""The one way to score summaries, behind the `score` rule, `faithsum score` and the Python API."""

from collections.abc import Iterable, Iterator, Sequence

from pipeline_steps.batching import chunks
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.catalog import find_metric
from pipeline_steps.metrics.examples import Example, Measure

Scores = dict[str, float | None]


class Scorer:
    def __init__(self, metrics: Iterable[str], settings: ScoringSettings) -> None:
        self.metrics = list(dict.fromkeys(metrics))
        self.settings = settings
        self.columns = [column for name in self.metrics for column in find_metric(name).columns]
        self._loaded: dict[str, Measure] = {}

    def score(self, examples: Iterable[Example]) -> Iterator[tuple[Example, Scores]]:
        """An empty summary scores 0. A metric whose reference or document is missing gives None."""
        # Small batches keep a progress bar moving, but another program should not start often.
        external = any(find_metric(name).program is not None for name in self.metrics)
        for batch in chunks(examples, 2048 if external else 128):
            rows: list[Scores] = [dict.fromkeys(self.columns) for _ in batch]
            plain = [example.without_sentence_marks() for example in batch]
            for name in self.metrics:
                self._fill(rows, plain, name)
            yield from zip(batch, rows, strict=True)

    def _fill(self, rows: list[Scores], batch: Sequence[Example], name: str) -> None:
        metric = find_metric(name)
        pending = []
        for row, example in zip(rows, batch, strict=True):
            if not has_input(example, name):
                continue
            if example.summary.strip():
                pending.append((row, example))
            else:
                row.update(dict.fromkeys(metric.columns, 0.0))
        if pending:
            if name not in self._loaded:
                self._loaded[name] = metric.load(self.settings)
            measured = self._loaded[name]([example for _, example in pending])
            for (row, _), values in zip(pending, measured, strict=True):
                row.update(values)


def has_input(example: Example, name: str) -> bool:
    needs = find_metric(name).needs
    return needs is None or bool(example.references if needs == "reference" else example.document.strip())
