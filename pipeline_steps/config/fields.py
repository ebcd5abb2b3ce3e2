"""How a config section and its settings are declared."""

import dataclasses
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


def setting(default: Any, description: str, **limits: Any) -> Any:
    """A field with its default, its line in docs/config.md, and pydantic's limits (`ge`, `lt`, ...)."""
    metadata = {"description": description, **limits}
    if isinstance(default, dict):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def section(cls: type[T]) -> type[T]:
    """A frozen dataclass in which pydantic refuses unknown keys."""
    cls.__pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # type: ignore[attr-defined]
    return dataclasses.dataclass(frozen=True, kw_only=True)(cls)
