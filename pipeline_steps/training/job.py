"""What every training step does around the loop: find its checkpoint, train, and write the model's folder."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
from torch import nn

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically
from pipeline_steps.locations import checkpoints_of
from pipeline_steps.tables import Provenance, Row, write_table
from pipeline_steps.training.examples import Examples
from pipeline_steps.training.loop import Measure, Trainer
from pipeline_steps.training.state import State

SPLITS = ("train", "validation")


def tables_of(inputs: Mapping[str, list[Path] | None], split: str) -> dict[str, Path]:
    """From each given input's train and validation table."""
    for name, pair in inputs.items():
        if pair and len(pair) != len(SPLITS):
            raise UserError(f"--{name.replace('_', '-')} takes two tables: train, then validation.")
    return {name: pair[SPLITS.index(split)] for name, pair in inputs.items() if pair}


@dataclass(frozen=True)
class TrainingJob:
    output: Path
    tables: Mapping[str, list[Path] | None]  # each input's train and validation table
    settings: TrainingSettings
    compute: ComputeSettings
    seed: int
    provenance: Provenance

    def run(
        self,
        model: nn.Module,
        examples: Callable[..., Iterable[Row]],
        save: Callable[[Path, Examples], None],
        criterion: str = "loss",
        measure: Measure | None = None,
    ) -> State:
        """`examples(**tables)` reads one split. `save(folder, training examples)` writes the trained model."""
        folder = checkpoints_of(self.output) / self.provenance.key
        training, validation = (
            Examples(folder / f"{split}.arrow", partial(examples, **tables_of(self.tables, split))) for split in SPLITS
        )
        trainer = Trainer(model, self.settings, self.compute, self.seed, measure)
        state = trainer.fit(training, validation, folder / "checkpoint.pt", criterion)
        if trainer.accelerator.is_main_process:
            with atomically(self.output) as draft:
                draft.mkdir()
                save(draft, training)
                self._write_history(history := draft / "history.parquet", state)
                # safetensors ignores the umask, which would keep the weights from the rest of a team.
                for file in filter(Path.is_file, draft.rglob("*")):
                    shutil.copymode(history, file)
        training.close()
        validation.close()
        trainer.close()
        return state

    def _write_history(self, path: Path, state: State) -> None:
        terms = dict.fromkeys(name for row in state.history for name in row if name not in ("step", "split"))
        columns = [("step", pa.int64()), ("split", pa.string()), ("kept", pa.bool_())]
        rows = (row | {"kept": row["step"] == state.best_step} for row in state.history)
        write_table(path, rows, pa.schema([*columns, *((name, pa.float64()) for name in terms)]), self.provenance)
