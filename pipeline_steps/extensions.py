"""Loading a kind of system or a metric from a user's Python file."""

import runpy
from functools import cache
from pathlib import Path
from typing import Any

from pipeline_steps.errors import UserError


@cache
def defined_in(file: str, name: str) -> Any:
    if not Path(file).is_file():
        raise UserError(f"{file} does not exist. Check the path, which starts from {Path.cwd()}.")
    defined = runpy.run_path(file)
    if name not in defined:
        raise UserError(f"{file} does not define {name}. See docs/extending.md.")
    return defined[name]
