"""Finding pretrained Hugging Face models: a local folder, the local cache, or a download."""

import contextlib
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from pipeline_steps.errors import UserError, damaged, first_line

# Name to commit. A step loads the revisions that the `fetch` rule recorded for its run.
pinned_revisions: dict[str, str] = {}

# What transformers reads of a folder, which may also hold notes, logs and a trainer's checkpoints.
CHECKPOINT_FILES = (
    *("*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja", "faithsum.json"),
    *("*.safetensors", "pytorch_model*.bin", "*.index.json"),
)
_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
_SUBFOLDERS = ["*/*"]
# In order of preference: older checkpoints have no safetensors.
_WEIGHTS = ["*.safetensors", "pytorch_model*.bin"]


def locate(name: str) -> Path:
    """The folder that holds a model. The network is used only if the cache lacks it."""
    folder = _find(name)
    for file in (file for pattern in CHECKPOINT_FILES for file in folder.glob(pattern)):
        _require_whole(file, file.stat().st_mtime_ns, file.stat().st_size)
    return folder


def family_of(name: str, may_download: bool) -> str | None:
    """A model's architecture, from its small config.json alone. None if that cannot be had, which `fetch` will say."""
    try:
        if Path(name).is_dir():
            return json.loads(Path(name, "config.json").read_bytes()).get("model_type")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        file = try_to_load_from_cache(name, "config.json") or (may_download and hf_hub_download(name, "config.json"))
        return json.loads(Path(file).read_bytes()).get("model_type") if isinstance(file, str) else None
    except Exception:  # as in `_find`
        return None


@cache
def _require_whole(file: Path, *_stamp: int) -> None:
    """transformers would end in a traceback or, for generation settings, go on without them."""
    try:
        with file.open("rb") as stream:
            if file.suffix == ".json":
                json.load(stream)
            elif file.suffix == ".safetensors":
                safe_open(file, "numpy")
            elif file.suffix == ".bin" and stream.read(2) in (b"PK", b""):  # older checkpoints are no archives
                zipfile.ZipFile(stream)
    except (ValueError, SafetensorError, zipfile.BadZipFile) as error:
        raise damaged(file, error, "Copy it again, or delete it if it was downloaded or a run made it.") from None


def _find(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    with contextlib.suppress(OSError, ValueError):
        if folder := _snapshot(name, offline=True):
            return folder
    try:
        folder = _snapshot(name, offline=False)
    except Exception as error:  # the HTTP library has errors of its own, as for a proxy's refusal
        raise UserError(
            f'The model "{name}" is not a folder and could not be downloaded '
            f"({first_line(error)}). Check the name, and any proxy. For machines without internet, "
            "run `snakemake fetch` on one that has it and shares the Hugging Face cache."
        ) from error
    if folder is None:
        raise UserError(f'The model "{name}" has no PyTorch weights. Name another checkpoint.')
    return folder


def _snapshot(name: str, offline: bool) -> Path | None:
    from huggingface_hub import snapshot_download

    for weights in _WEIGHTS:
        wanted: dict[str, Any] = {"allow_patterns": [*_SMALL_FILES, weights], "ignore_patterns": _SUBFOLDERS}
        folder = snapshot_download(name, revision=pinned_revisions.get(name), local_files_only=offline, **wanted)
        if any(Path(folder).glob(weights)):
            return Path(folder)
    return None
