"""Checking settings against their types, with messages that name the key."""

import dataclasses
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from pipeline_steps.errors import UserError

T = TypeVar("T")
_adapter: Any = cache(TypeAdapter)


def validate(kind: type[T], data: Any, source: str) -> T:
    try:
        return _adapter(kind).validate_python(data)
    except ValidationError as error:
        problems = dict.fromkeys(_explain(kind, problem) for problem in error.errors())
        raise UserError("\n".join(f"{source}: {problem}" for problem in problems)) from None


def suggestion(word: str, choices: list[str]) -> str:
    close = get_close_matches(word.lower().replace("-", "_"), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."


def _explain(kind: Any, problem: ErrorDetails) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "unexpected_keyword_argument":
        *parents, name = problem["loc"]
        return f'unknown key "{key}". {suggestion(str(name), _keys_at(kind, parents))}'
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}" if key else str(problem["ctx"]["error"])
    if problem["type"] == "missing":
        return f'"{key}" is missing. Add it.'
    if problem["type"] == "dataclass_type":
        return f'"{key}" is {problem["input"]!r}. It should hold keys, such as {_keys_at(kind, problem["loc"])[0]}.'
    return f'"{key}" is {problem["input"]!r}. {problem["msg"]}.'


def _keys_at(kind: Any, path: Any) -> list[str]:
    kind = _section_in(kind)
    for name in path:
        kind = _section_in(get_type_hints(kind).get(name, kind))
    return [field.name for field in dataclasses.fields(kind)]


def _section_in(kind: Any) -> Any:
    """The dataclass inside an annotation such as `X | None` or `dict[str, X]`."""
    if dataclasses.is_dataclass(kind):
        return kind
    return next(filter(None, map(_section_in, get_args(kind))), None)
