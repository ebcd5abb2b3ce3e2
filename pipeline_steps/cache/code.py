"""Code's part in a key: an edit must rerun a step, and an upgrade must not, unless its results change.

released.json lists each module's digest, and the version of each step's results. A key holds that version, and
the digests of those of the step's modules that are not the listed ones. `python -m pipeline_steps.cache.code`
lists the modules as they are now.
"""

import ast
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pipeline_steps.cache.digests import digest_of
from pipeline_steps.locations import PACKAGE

RELEASED = Path(__file__).with_name("released.json")
FIRST_VERSION = "1"
# These cannot change a result.
_NEUTRAL = ("cache", "cores", "errors", "files", "hub", "locations", "planning", "progress", "startup", "steps.runner")


def identify_code(script: Path, loaded: Iterable[Path] = (), unused: Iterable[str] = ()) -> str:
    released, digests = _read_release(), modules_of(script, loaded, unused)
    edits = sorted(digest for file, digest in digests.items() if released["modules"].get(_name_of(file)) != digest)
    version = str(released["versions"].get(script.stem, FIRST_VERSION))
    return f"{version}+{digest_of(edits)[:16]}" if edits else version


def modules_of(script: Path, loaded: Iterable[Path], unused: Iterable[str]) -> dict[Path, str]:
    """With their digests. The script loads `loaded` by name, and the packages `unused` cannot affect this job."""
    skipped = [PACKAGE.joinpath(*name.split(".")) for name in (*_NEUTRAL, *unused)]
    digests: dict[Path, str] = {}
    waiting = [file.absolute() for file in (script, *loaded)]
    while waiting:
        file = waiting.pop()
        if file not in digests and not any(file.with_suffix("").is_relative_to(package) for package in skipped):
            digests[file], imported = _read_module(file)
            waiting += imported
    return digests


def module_digests() -> dict[str, str]:
    files = (file for file in sorted(PACKAGE.rglob("*.py")) if "assets" not in file.relative_to(PACKAGE).parts)
    return {_name_of(file): _read_module(file)[0] for file in files}


@cache
def _read_release() -> dict[str, Any]:
    return json.loads(RELEASED.read_text())


def _name_of(file: Path) -> str:
    return file.relative_to(PACKAGE).as_posix() if file.is_relative_to(PACKAGE) else ""


@cache
def _read_module(file: Path) -> tuple[str, list[Path]]:
    """Its digest, and the files of this package, or beside a user's script, that it imports."""
    tree = ast.parse(file.read_bytes(), file)
    options = (option for module in _imported(tree, file) for option in (module / "__init__.py", Path(f"{module}.py")))
    return digest_of(_essence(tree))[:12], [option for option in options if option.is_file()]


def _imported(tree: ast.Module, file: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            for alias in node.names:
                parts = list(filter(None, f"{getattr(node, 'module', None) or ''}.{alias.name}".split(".")))
                if parts[0] == PACKAGE.name or level or not _name_of(file):
                    root = PACKAGE.parent if parts[0] == PACKAGE.name else file.parents[max(0, level - 1)]
                    yield from (root.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1))


def _essence(node: Any) -> Any:
    """A syntax tree, the same under every version of Python, without what cannot change a result.

    That is docstrings, and the default and description of a setting, whose value is in the key anyway.
    """
    if isinstance(node, list):
        return [part for part in map(_essence, node) if part]
    if not isinstance(node, ast.AST):
        return None if node is None else ascii(node)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return None
    if isinstance(node, ast.AnnAssign) and getattr(getattr(node.value, "func", None), "id", None) == "setting":
        return None
    parts = {name: _essence(value) for name, value in ast.iter_fields(node)}
    return [type(node).__name__, {name: part for name, part in parts.items() if part}]


if __name__ == "__main__":
    RELEASED.write_text(json.dumps(_read_release() | {"modules": module_digests()}, indent=1) + "\n")
