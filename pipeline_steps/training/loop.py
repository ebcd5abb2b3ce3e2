"""The one training loop.

A model takes a list of examples and returns named sums over them, of which `loss` is minimised.
Every step averages over the same documents, however processes and passes divide them.
"""

import logging
import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from pipeline_steps.batching import batches_by_length, chunks
from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.errors import OutOfTimeError, UserError
from pipeline_steps.hardware import gpu_memory, resolve_dtype, tune_process
from pipeline_steps.models.folder import is_new_layer
from pipeline_steps.models.linear import speed_up_linears
from pipeline_steps.models.transformer import Stack
from pipeline_steps.progress import progress_bar
from pipeline_steps.tables import Row
from pipeline_steps.training.deadline import Deadline
from pipeline_steps.training.examples import example_length
from pipeline_steps.training.schedule import Schedule
from pipeline_steps.training.state import State, copy_of_weights, load_state, save_state, set_weights

log = logging.getLogger(__name__)
_SLOW_DISK = 50e6  # bytes a second, until a save has been timed
_SPARE_SECONDS = 20
# Further terms of validation, summed over the examples at these places.
Measure = Callable[[range], dict[str, float]]


class Dataset(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Row: ...


class Trainer:
    def __init__(
        self,
        model: nn.Module,
        settings: TrainingSettings,
        compute: ComputeSettings,
        seed: int,
        measure: Measure | None = None,
    ) -> None:
        self.measure = measure
        self.model, self.settings, self.compute, self.seed = model, settings, compute, seed
        # A batch without questions, for one, leaves the answer selector unused.
        sharing = DistributedDataParallelKwargs(find_unused_parameters=True, gradient_as_bucket_view=True)
        self.accelerator = Accelerator(cpu=not torch.cuda.is_available(), kwargs_handlers=[sharing])
        self.device = self.accelerator.device
        self.dtype = resolve_dtype(settings.precision, self.device)
        tune_process()
        speed_up_linears(model)
        for module in model.modules():
            if isinstance(module, Stack):
                module.recompute = compute.gradient_checkpointing
            if settings.dropout is not None and hasattr(module, "dropout_rate"):
                vars(module)["dropout_rate"] = settings.dropout
        # Dropout draws for a whole pass. A CPU's results are exact, so there no `compute` setting may change them.
        is_fixed = self.device.type == "cpu" and any(getattr(module, "dropout_rate", 0) for module in model.modules())
        chosen = None if is_fixed else compute.tokens_per_batch
        self.tokens_per_batch = chosen or _tokens_that_fit(model, self.device)
        self.shared_model: Any = self.accelerator.prepare_model(model)
        self.optimizer = _optimizer(model, settings)

    def fit(self, training: Dataset, validation: Dataset, checkpoint: Path, criterion: str = "loss") -> State:
        """Train, and leave the model with the weights that had the best `criterion` on validation."""
        sign = -1 if criterion == "reward" else 1
        if not len(training) or not len(validation):
            raise UserError("There are no training or no validation documents. Check the data and its limits.")
        schedule = Schedule(self.settings, len(training), self.seed)
        if schedule.batch_size < self.accelerator.num_processes:
            raise UserError(f"A batch of {schedule.batch_size} leaves a GPU without work. Lower training_gpus.")
        state = load_state(checkpoint, self.model, self.optimizer)
        log.info(
            "%s %d steps of %d documents, in %s on %d x %s.",
            f"Resuming after step {state.step} of" if state.step else "Training for",
            *(
                schedule.steps,
                schedule.batch_size,
                self.dtype,
                self.accelerator.num_processes,
                self.device.type,
            ),
        )
        if not state.history:
            self._record_validation(state, validation)

        saved_at, deadline, longest_step = time.monotonic(), Deadline(), 0.0
        # A checkpoint takes 16 bytes a parameter. That guess must leave a short job half of its time.
        saving = 16 * sum(parameter.numel() for parameter in self.model.parameters()) / _SLOW_DISK
        saving = min(saving, deadline.seconds_left() / 4)
        shown = self.accelerator.is_main_process
        with (
            _stop_requests() as requests,
            progress_bar("steps", schedule.steps, state.step, shown) as advance,
        ):
            while state.step < schedule.steps and state.validations_since_best < self.settings.patience:
                step, began = state.step + 1, time.monotonic()
                examples = [training[index] for index in schedule.batch(step)]
                try:
                    terms = self.step(examples, step, schedule.rate_factor(step))
                except FloatingPointError:
                    self._save(checkpoint, state)
                    raise UserError(
                        f"The loss is not finite at step {step}, on documents {[e['id'] for e in examples]}. "
                        f"The checkpoint of step {state.step} is kept in {checkpoint.parent}. "
                        "Check those documents, lower the learning rate, or set precision to fp32."
                    ) from None
                state.step = step
                rate = self.settings.learning_rate * schedule.rate_factor(step)
                state.history.append({"step": step, "split": "train", "learning_rate": rate, **terms})
                longest_step = max(longest_step, time.monotonic() - began)
                advance(1, f"loss {fmean(row['loss'] for row in state.history[-20:] if row['split'] == 'train'):.4g}")
                if schedule.validates(step):
                    self._keep_if_best(state, sign * self._record_validation(state, validation)[criterion], schedule)

                due = time.monotonic() - saved_at >= 60 * self.compute.save_every_minutes
                needed = 2 * (longest_step + saving) + _SPARE_SECONDS
                needed += 1.5 * state.validation_seconds if schedule.validates(step + 1) else 0
                stop, late, due = self._on_any_process(bool(requests), shown and deadline.seconds_left() < needed, due)
                if (stop or late or due) and step < schedule.steps:
                    began = time.monotonic()
                    self._save(checkpoint, state)
                    saved_at = time.monotonic()
                    saving = saved_at - began
                    if stop:
                        raise UserError(f"Told to stop, and saved step {step}. Run the same command to go on.")
                    if late:
                        raise OutOfTimeError(f"Saved step {step} before the time limit. Run the same command to go on.")
        if state.best_step != state.step:
            set_weights(self.model, state.best_weights)
        log.info("Kept step %d, where validation %s was %.4f.", state.best_step, criterion, sign * state.best_value)
        return state

    def close(self) -> None:
        """The wrapper must go before the process group. As its last owner, it can deadlock with Gloo's threads."""
        self.shared_model = None
        self.accelerator.free_memory()
        self.accelerator.end_training()

    def step(self, examples: list[Row], number: int, rate_factor: float) -> dict[str, float]:
        """One optimizer step. Returns each term's mean per document."""
        self.model.train()
        entropy = [self.seed, number, self.accelerator.process_index]
        torch.manual_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))
        processes = self.accelerator.num_processes
        share = sorted(examples, key=example_length)[self.accelerator.process_index :: processes]
        passes = self._passes(share)
        sums: dict[str, Tensor] = {}
        for batch in passes:
            with nullcontext() if batch is passes[-1] else self.accelerator.no_sync(self.shared_model):
                with self._autocast():
                    terms = self.shared_model(batch)
                # The processes' gradients are averaged.
                self.accelerator.backward(terms["loss"] * processes / len(examples))
            _accumulate(sums, terms)
        norm = self.accelerator.clip_grad_norm_(self.model.parameters(), self.settings.max_gradient_norm)
        means = self._means(sums, len(examples)) | {"gradient_norm": float(norm)}
        if not all(map(math.isfinite, means.values())):
            raise FloatingPointError
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_rate"] * rate_factor
        self.optimizer.step()
        self.optimizer.zero_grad()
        return means

    @torch.no_grad()
    def evaluate(self, examples: Dataset) -> dict[str, float]:
        self.model.eval()
        sums: dict[str, Tensor] = {}
        assigned = range(self.accelerator.process_index, len(examples), self.accelerator.num_processes)
        # A process without examples still has to learn the terms' names, to take part in their sum.
        for indices in chunks(assigned or [0], 256):
            for batch in self._passes([examples[index] for index in indices]):
                with self._autocast():
                    _accumulate(
                        sums,
                        {
                            name: value if assigned else torch.zeros_like(value)
                            for name, value in self.model(batch).items()
                        },
                    )
        if self.measure:
            sums |= {name: torch.tensor(total, device=self.device) for name, total in self.measure(assigned).items()}
        return self._means(sums, len(examples))

    def _record_validation(self, state: State, validation: Dataset) -> dict[str, float]:
        began, means = time.monotonic(), self.evaluate(validation)
        state.validation_seconds = time.monotonic() - began
        state.history.append({"step": state.step, "split": "validation", **means})
        log.info("Validation at step %d: %s", state.step, ", ".join(f"{k} {v:.3f}" for k, v in means.items()))
        return means

    def _keep_if_best(self, state: State, value: float, schedule: Schedule) -> None:
        if not math.isfinite(value):
            raise UserError(f"The validation loss is not finite at step {state.step}. Lower the learning rate.")
        state.validations_since_best += 1
        if value < state.best_value:
            state.best_step, state.best_value, state.validations_since_best = state.step, value, 0
            state.best_weights = copy_of_weights(self.model) if state.step < schedule.steps else {}

    def _passes(self, examples: list[Row]) -> list[list[Row]]:
        batches = batches_by_length([example_length(example) for example in examples], self.tokens_per_batch)
        return [[examples[index] for index in batch] for batch in batches]

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def _means(self, sums: dict[str, Tensor], documents: int) -> dict[str, float]:
        totals = self.accelerator.reduce(torch.stack(list(sums.values())), "sum") / documents
        return dict(zip(sums, totals.tolist(), strict=True))

    def _on_any_process(self, *flags: bool) -> list[bool]:
        votes = self.accelerator.reduce(torch.tensor(flags, dtype=torch.float32, device=self.device), "sum")
        return votes.bool().tolist()

    def _save(self, checkpoint: Path, state: State) -> None:
        if self.accelerator.is_main_process:
            save_state(checkpoint, state, self.model, self.optimizer)
        self.accelerator.wait_for_everyone()


def _optimizer(model: nn.Module, settings: TrainingSettings) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = settings.new_layers_learning_rate if is_new_layer(name) else settings.learning_rate
            groups.setdefault((rate, (settings.weight_decay if parameter.ndim > 1 else 0.0)), []).append(parameter)
    listed = [{"params": group, "peak_rate": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]
    if settings.optimizer == "adagrad":
        on_cpu = next(model.parameters()).is_cpu
        return torch.optim.Adagrad(listed, initial_accumulator_value=0.1, fused=on_cpu or None)
    return torch.optim.AdamW(listed, fused=True)


def _tokens_that_fit(model: nn.Module, device: torch.device) -> int:
    if device.type != "cuda":
        return 1024  # more are no quicker on a CPU, and take memory
    # Weights, gradients, Adam's moments and a bf16 copy take 18 bytes a parameter. A token's
    # activations take about 1/300 of a byte a parameter. The rest is slack for the allocator.
    parameters = sum(parameter.numel() for parameter in model.parameters())
    room = 0.7 * gpu_memory(device) - 18 * parameters
    return max(1024, int(room / (parameters / 300)))


def _accumulate(sums: dict[str, Tensor], terms: dict[str, Tensor]) -> None:
    for name, value in terms.items():
        sums[name] = sums.get(name, 0) + value.detach().float()


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Collect Slurm's order to end, and Ctrl-C."""
    received: list[int] = []
    numbers = signal.SIGTERM, signal.SIGINT
    previous = [signal.signal(number, lambda got, _: received.append(got)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)
