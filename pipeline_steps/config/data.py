"""The config's `data` section, and the slice of it that each split's ingest depends on."""

import math

from pipeline_steps.config.fields import section, setting
from pipeline_steps.errors import UserError

SPLITS = ("train", "validation", "test")
_PATH = "a file, folder, glob or hf:// Parquet path"


@section
class Limits:
    train: int | None = setting(None, "Keep only the first N training documents.", ge=1)
    validation: int | None = setting(None, "Keep only the first N validation documents.", ge=1)
    test: int | None = setting(None, "Keep only the first N test documents.", ge=1)


@section
class Fractions:
    train: float | None = setting(None, "Share of `corpus` for training: what the others leave.", ge=0, le=1)
    validation: float = setting(0.1, "Share of `corpus` for validation.", ge=0, le=1)
    test: float = setting(0.1, "Share of `corpus` for testing.", ge=0, le=1)

    def __post_init__(self) -> None:
        total = self.validation + self.test + (self.train or 0)
        if (total > 1 or self.train is not None) and not math.isclose(total, 1):
            raise ValueError(f"the fractions add up to {total:g}. Make them add up to 1.")

    def interval(self, split: str) -> tuple[float, float]:
        """The part of [0, 1) that a split takes. Test comes first, so other fractions never move it."""
        held_out = round(self.test + self.validation, 12)
        return {"test": (0.0, self.test), "validation": (self.test, held_out), "train": (held_out, 1.0)}[split]


@section
class DataSettings:
    train: str | None = setting(None, f"Training documents with summaries: {_PATH}.", min_length=1)
    validation: str | None = setting(None, "Validation documents with summaries.", min_length=1)
    test: str | None = setting(None, "Test documents, with or without summaries.", min_length=1)
    corpus: str | None = setting(None, "One corpus to split by `fractions` instead.", min_length=1)
    fractions: Fractions = setting(Fractions(), "How `corpus` is split.")
    limit: Limits = setting(Limits(), "The most documents to keep of each split.")
    id_column: str | None = setting(None, "The column of ids, if it is not `id`.")
    document_column: str | None = setting(None, "The column of documents, if it has no usual name.")
    summary_column: str | None = setting(None, "The column of summaries, if it has no usual name.")
    split_column: str | None = setting(None, "The column of `corpus` that names each row's split, in place of a draw.")
    keep_splits_whole: bool = setting(False, "Keep documents that are also in an earlier split, as official splits do.")

    def __post_init__(self) -> None:
        if self.split_column and not self.corpus:
            raise ValueError("split_column names a column of `corpus`. Set that too.")
        for split in SPLITS:
            if getattr(self, split) and self._takes_from_corpus(split):
                raise ValueError(
                    f'both "corpus" and "{split}" give the {split} documents. '
                    f"Remove one of them, or set fractions.{split} to 0."
                )

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if getattr(self, split) or self._takes_from_corpus(split))

    def _takes_from_corpus(self, split: str) -> bool:
        low, high = self.fractions.interval(split)
        return bool(self.corpus) and low < high


@section
class Share:
    """The documents of a corpus whose seeded draw falls in [low, high)."""

    seed: int
    low: float
    high: float


@section
class SplitSource:
    """All that one split's ingest depends on, and nothing else."""

    split: str
    path: str
    share: Share | None = None
    limit: int | None = None
    id_column: str | None = None
    document_column: str | None = None
    summary_column: str | None = None
    # A test file may lack the column that the training file has. On its own, that is likelier a typing slip.
    may_lack_summary_column: bool = False
    split_column: str | None = None  # the column by which a share is chosen, if it is not drawn

    @property
    def key(self) -> str:
        """The config key that gave the path."""
        return f"data.{'corpus' if self.share else self.split}"


def earlier_splits(data: DataSettings, split: str) -> list[str]:
    """Those whose documents a split must not repeat. Test gives way, so that no model depends on it."""
    return [] if data.keep_splits_whole else [name for name in SPLITS[: SPLITS.index(split)] if name in data.splits]


def split_source(data: DataSettings, split: str, seed: int) -> SplitSource:
    if split not in data.splits:
        raise UserError(f"The config has no {split} documents. Set data.{split}, or data.corpus to be split.")
    own_path = getattr(data, split)
    low, high = data.fractions.interval(split)
    return SplitSource(
        split=split,
        path=own_path or data.corpus or "",
        share=None if own_path else Share(seed=seed, low=low, high=high),
        limit=getattr(data.limit, split),
        id_column=data.id_column,
        document_column=data.document_column,
        summary_column=data.summary_column,
        may_lack_summary_column=bool(data.summary_column) and split == "test" and "train" in data.splits,
        split_column=None if own_path else data.split_column,
    )
