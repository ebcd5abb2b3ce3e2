"""Fetching the files of an hf:// path into the Hugging Face cache."""

import re
from pathlib import Path
from urllib.parse import unquote

from pipeline_steps.corpus.sources import InputFile
from pipeline_steps.errors import UserError, first_line

_ADDRESS = re.compile(
    r"hf://datasets/(?P<repo>[^/@]+/[^/@]+)(?:@(?P<revision>refs/(?:convert|pr)/\w+|[^/]+))?(?:/(?P<files>.*))?"
)
_NUMBERED = re.compile(r"(.*)-\d+-of-(\d+)")
_EXAMPLE = "hf://datasets/abisee/cnn_dailymail/3.0.0/test-*.parquet"


def download_files(address: str) -> list[InputFile]:
    """The Parquet files that an address names. Without a network, those that the cache holds."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import filter_repo_objects

    parts = _ADDRESS.fullmatch(address)
    if not parts or not parts["files"]:
        raise UserError(f"{address} does not name a data set's files. Write it like {_EXAMPLE}.")
    files = parts["files"].rstrip("/")
    patterns = [files] if files.endswith(".parquet") else [f"{files}.parquet", f"{files}/*.parquet"]
    revision = unquote(parts["revision"] or "main").replace("~parquet", "refs/convert/parquet")
    try:
        folder = Path(snapshot_download(parts["repo"], repo_type="dataset", revision=revision, allow_patterns=patterns))
    except Exception as error:  # the HTTP library has errors of its own
        raise UserError(
            f"{address} could not be downloaded ({first_line(error)}). Check the name, and "
            "run `snakemake fetch` on a machine that has internet and shares the Hugging Face cache."
        ) from error
    cached = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.parquet"))
    names = list(filter_repo_objects(cached, allow_patterns=patterns))
    if not names:
        raise UserError(f"No Parquet file matches {address}. Check the data set's list of files on the hub.")
    _refuse_gaps(address, names, patterns)
    return [InputFile(folder / name, name) for name in names]


def _refuse_gaps(address: str, names: list[str], patterns: list[str]) -> None:
    """Offline, a download that was cut short must not pass for the whole split."""
    from huggingface_hub.utils import filter_repo_objects

    series = {match.groups() for name in names if (match := _NUMBERED.fullmatch(name[: -len(".parquet")]))}
    for stem, total in sorted(series):
        whole = [f"{stem}-{index:0{len(total)}d}-of-{total}.parquet" for index in range(int(total) + 1)]
        # Numbering starts from 0 or from 1.
        whole = whole[1:] if whole[-1] in names else whole[:-1]
        if missing := set(filter_repo_objects(whole, allow_patterns=patterns)) - set(names):
            raise UserError(
                f"{address}: the cache lacks {min(missing)}. Run `snakemake fetch` where there is internet."
            )
