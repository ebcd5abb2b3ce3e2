"""Judging a model in training by the reward of the summaries that it writes."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline_steps.config.ranking import RankingSettings
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.ranking.reward import reward
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import Row


@dataclass(frozen=True)
class RewardValidation:
    """The model goes through a folder, so that it writes just what the `generate` rule would."""

    rows: list[Row]
    save: Callable[[Path], None]
    load: Callable[[str], Writer]
    scratch: Path
    scorer: Scorer
    settings: RankingSettings

    def __call__(self, places: range) -> dict[str, float]:
        """The reward and each of its columns, summed over these of the rows."""
        rows = [self.rows[place] for place in places]
        with TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as folder:
            self.save(Path(folder))
            written = self.load(folder).write(rows)
        gc.collect()  # our processes seldom do, and that copy of the model must not stay on the GPU
        examples = [
            Example(row["id"], result["summary"], [row["summary"]], row["document"])
            for row, result in zip(rows, written, strict=True)
        ]
        sums = dict.fromkeys(["reward", *self.settings.weights], 0.0)
        for result, (example, scores) in zip(written, self.scorer.score(examples), strict=True):
            scores["reward"] = reward(result | scores, example.references[0], self.settings)
            sums = {column: total + (scores[column] or 0) for column, total in sums.items()}
        return sums
