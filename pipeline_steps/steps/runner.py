"""Turns a step's `main` into a script: options from its signature, a log, and errors without tracebacks."""

import argparse
import inspect
import json
import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, get_type_hints

from pydantic_core import to_jsonable_python

from pipeline_steps import hub
from pipeline_steps.cache.call import Call
from pipeline_steps.cache.jobs import alone, in_run, only_job, reuse
from pipeline_steps.cache.pending import progress_file, refusal_file, resumable_mark
from pipeline_steps.config.validation import validate
from pipeline_steps.errors import OutOfTimeError, UserError
from pipeline_steps.progress import reported
from pipeline_steps.steps.gpus import RANK, claim_gpus, launch_per_gpu, require_usable_gpu
from pipeline_steps.tables import Provenance

log = logging.getLogger("pipeline_steps")
_OUTPUTS = ("output", "set_aside", "exports")
_PATH, _PATHS = (Path, Path | None), (list[Path], list[Path] | None)


def run_step(main: Callable[..., None]) -> None:
    """Call `main` with the command line's options.

    A `Path` or `list[Path]` parameter is a table or file. Any other is a setting, given as JSON (a string
    as it is) and recorded in the `Provenance` that a parameter named `provenance` receives.
    """
    if threads := os.environ.get("OMP_NUM_THREADS"):  # Snakemake sets it; tokenizers read the other
        os.environ.setdefault("RAYON_NUM_THREADS", threads)
    script = Path(inspect.getfile(main))
    options = vars(_parser(script, main).parse_args())
    run, output = options["run"], options["output"]
    if run and not output.is_relative_to(run):  # a command of a run's, pointed elsewhere
        run = options["run"] = None
    name = str(output.relative_to(run)).removesuffix(".parquet") if run else script.stem
    _log_to(logging.StreamHandler(), name).addFilter(lambda record: not hasattr(record, "log_only"))
    try:
        _run(main, script, name, options)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        refusal = str(error) if isinstance(error, UserError | OSError) else ""
        if "No space left" in str(error):  # libraries report it under errors of their own
            refusal = f"The disk is full ({error}). Run `faithsum clean` or free some space, then the same command."
        log.error(f"Error: {refusal}" if refusal else "Failed unexpectedly.", exc_info=not refusal)
        if run:
            with suppress(OSError):
                refusal_file(run, output).write_text(refusal, "utf-8", "backslashreplace")
                if isinstance(error, OutOfTimeError):
                    resumable_mark(run, output).touch()
        sys.exit(2)


def _run(main: Callable[..., None], script: Path, job_name: str, options: dict[str, Any]) -> None:
    hints, log_file, gpus = get_type_hints(main), options.pop("log"), options.pop("gpus")
    common = {name: options.pop(name) for name in ("models", "sources", "code", "unused_code", "run")}
    given = {name: _parse(name, hints[name], text) for name, text in options.items() if type(text) is str}
    settings = {name: validate(hints[name], value, f"--{name}") for name, value in given.items()}
    paths = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    outputs = {name: paths[name][0] for name in _OUTPUTS if name in paths}
    inputs = {name: value for name, value in paths.items() if name not in (*given, *outputs)}
    call = Call(script, given, inputs, outputs, **common)
    key, rank = call.key(), os.environ.get(RANK)
    with ExitStack() as held:
        if call.run and rank is None:
            held.enter_context(only_job(call, key))
            if reuse(call, key):
                return
        hub.pinned_revisions.update(models := call.revisions())
        if "provenance" in hints:
            recorded = to_jsonable_python({name: settings[name] for name in call.keyed_settings})
            made = Provenance(call.step, recorded, models, call.code_version, call.sources_digest, key=key)
            settings["provenance"] = made
        if len(claimed := held.enter_context(claim_gpus(gpus))) > 1:
            sys.exit(launch_per_gpu(len(claimed)))
        if claimed or rank:
            require_usable_gpu()
        if rank in (None, "0"):
            if log_file:
                log_file.parent.mkdir(parents=True, exist_ok=True)
                _log_to(logging.FileHandler(log_file, encoding="utf-8"), job_name)
            if call.run:
                held.enter_context(reported(job_name, progress_file(call.run, call.output)))
            held.enter_context(in_run(call, key) if call.run else alone(call))
        else:
            log.setLevel(logging.ERROR)
        main(**options | settings)


def _parser(script: Path, main: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(script.stem, description=main.__doc__)
    hints = get_type_hints(main)
    for name, parameter in inspect.signature(main).parameters.items():
        option: dict[str, Any] = {"metavar": "TEXT" if hints[name] is str else "JSON"}
        if hints[name] in (*_PATH, *_PATHS):
            option = {"type": Path, "metavar": "PATH", "nargs": "*" if hints[name] in _PATHS else None}
        if name != "provenance":
            required = parameter.default is parameter.empty
            parser.add_argument("--" + name.replace("_", "-"), required=required, default=argparse.SUPPRESS, **option)
    common = parser.add_argument_group("options of every step")
    common.add_argument("--log", type=Path, help="also add messages to this file")
    common.add_argument("--gpus", type=int, default=0, help="wait until this many GPUs are free, and take them")
    common.add_argument("--run", type=Path, help="the run's folder: use the store, and record the result's key")
    common.add_argument("--models", type=Path, nargs="*", default=[], help="`fetch`'s records, or models' folders")
    common.add_argument("--sources", nargs="*", default=[], help="your own files that the key depends on")
    common.add_argument("--code", type=Path, nargs="*", default=[], help="further code that it depends on")
    common.add_argument("--unused-code", nargs="*", default=[], help="packages that it does not depend on")
    return parser


def _parse(name: str, kind: Any, text: str) -> Any:
    try:
        return text if kind is str else json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(f"--{name} is not JSON ({error}). Pass '{{}}' for a section's defaults.") from error


def _log_to(handler: logging.Handler, job_name: str) -> logging.Handler:
    handler.setFormatter(logging.Formatter("[%(job)s] %(message)s", defaults={"job": job_name}))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.raiseExceptions = False  # a log on a full disk must not bury the message in tracebacks
    return handler
