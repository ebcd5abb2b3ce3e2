"""Finding a spaCy pipeline: installed, in a folder, or fetched from conda-forge without conda."""

import asyncio
import importlib.util
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from pipeline_steps.errors import UserError
from pipeline_steps.files import atomically

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"
MODEL_SERIES = "3.8"  # a pipeline works with one minor version of spaCy


def locate_spacy_model(name: str) -> Path:
    """The folder with the pipeline's config.cfg. The network is used only the first time."""
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if not name.isidentifier():
        raise UserError(f'"{name}" is not a spaCy pipeline. Give a name such as {DEFAULT_MODEL}, or its folder.')
    installed = importlib.util.find_spec(name)
    package = Path(installed.origin).parent if installed and installed.origin else _fetched_package(name)
    for config in package.glob(f"{name}-*/config.cfg"):
        return config.parent
    raise UserError(f'The package "{name}" holds no spaCy pipeline. Give a name such as {DEFAULT_MODEL}.')


@cache
def load_spacy_model(name: str = DEFAULT_MODEL) -> "Language":
    import spacy

    return spacy.load(locate_spacy_model(name), exclude=["lemmatizer"])


def _fetched_package(name: str) -> Path:
    folder = user_cache_path("faithsum") / "spacy" / f"{name}-{MODEL_SERIES}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _download_in_subprocess(name, folder)
    return folder / "site-packages" / name


def _download_in_subprocess(name: str, folder: Path) -> None:
    with atomically(folder) as draft:
        command = [sys.executable, "-m", __spec__.name, name, str(draft)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            cause = (result.stderr.strip().splitlines() or ["no reason given"])[-1]
            raise UserError(
                f'The spaCy model "{name}" could not be downloaded ({cause}). '
                f"Check the name and the network, or install it with `python -m spacy download {name}`."
            )


async def _download(name: str, folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{name.lower()} {MODEL_SERIES}.*"
    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    if not found[0]:
        raise LookupError(f"conda-forge has no {spec}")
    newest = max(found[0], key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, folder, newest.sha256)


if __name__ == "__main__":
    asyncio.run(_download(sys.argv[1], Path(sys.argv[2])))
    os._exit(0)  # rattler can crash while the interpreter shuts down
