"""Which column holds what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline_steps.errors import UserError

ID_NAMES = ("id",)
DOCUMENT_NAMES = ("document", "article", "text", "source")
GOLD_NAMES = ("highlights", "abstract", "target")
OUTPUT_NAMES = ("summary", "prediction", "candidate", "hypothesis")
REFERENCE_NAMES = ("reference", "references")
_LISTED_NAMES = 12


@dataclass(frozen=True)
class Column:
    role: str  # id, document, summary, reference, split, question or answer
    names: tuple[str, ...]
    other_names: tuple[str, ...] = ()  # tried only if no column has one of `names`
    required: bool = True
    may_be_empty: bool = False
    chosen: str | None = None  # the user's own name for it
    chosen_may_be_absent: bool = False
    setting: str | None = None  # the config key or option with which to choose it


Columns = Sequence[Column]


class RawRow(NamedTuple):
    """A row as a format's parser found it: its values by role, or what is wrong with it."""

    number: int | None  # None for a file that is one document
    values: dict[str, Any]
    original: Any = ""  # to show in the table of rows set aside
    problem: str | None = None
    names: dict[str, str] | None = None  # each role's column, in formats whose values may be lists


def plain_name(name: object) -> str:
    return str(name).replace("\ufeff", "").strip().casefold()


def count_known(columns: Columns, header: Iterable[object]) -> int:
    """How many of the columns a row names: the higher, the likelier that it is the header."""
    names = {plain_name(name) for name in header if isinstance(name, str) and len(name) < 200}
    return sum(any(names.intersection(group) for group in _name_groups(column)) for column in columns)


def find_columns(columns: Columns, header: Sequence[str], where: str) -> dict[str, int]:
    """Each role's position in the header. A role without a column is left out."""
    found: dict[str, int] = {}
    for column in sorted(columns, key=lambda column: column.chosen is None):
        for group in _name_groups(column):
            free = (index for index in range(len(header)) if index not in found.values())
            matches = [index for index in free if plain_name(header[index]) in group]
            matches = [index for index in matches if header[index] == column.chosen] or matches
            if len(matches) > 1:
                names = " or ".join(f'"{header[index]}"' for index in matches)
                choose = f"Say which with {column.setting}, or rename" if column.setting else "Rename"
                raise UserError(f"{where}: the {column.role} could be {names}. {choose} the other.")
            if matches:
                found[column.role] = matches[0]
                break
    return found


def require_columns(columns: Columns, roles: Iterable[str], header: Sequence[str], where: str) -> None:
    present = set(roles)
    for column in columns:
        if column.role in present or not (column.required or (column.chosen and not column.chosen_may_be_absent)):
            continue
        names = [repr(name[:40]) for name in header if name.strip()]
        listed = ", ".join(names[:_LISTED_NAMES]) + (", ..." if len(names) > _LISTED_NAMES else "")
        if column.chosen:
            cause, remedy = f'no column "{column.chosen}"', f"Correct {column.setting}."
        else:
            cause = f"no {column.role} column"
            remedy = f"Name one of them {' or '.join(column.names)}"
            remedy += f", or set {column.setting}." if column.setting else "."
        raise UserError(f"{where} has {cause}. Its columns are: {listed or 'none'}. {remedy}")


def match_header(columns: Columns, header: Sequence[str], where: str) -> dict[str, int]:
    found = find_columns(columns, header, where)
    require_columns(columns, found, header, where)
    return found


def _name_groups(column: Column) -> list[tuple[str, ...]]:
    return [(plain_name(column.chosen),)] if column.chosen else [column.names, column.other_names]
