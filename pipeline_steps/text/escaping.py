"""Keeping users' text from being obeyed by a terminal or a spreadsheet."""

import re
from typing import Any

from rich.text import Text

# Control codes, and the marks that reorder a line.
_COMMANDS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def for_terminal(text: str) -> str:
    return _COMMANDS.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def literal(text: str, style: str = "") -> Text:
    """Text in which neither markup nor escape codes act."""
    return Text(for_terminal(text), style)


def for_spreadsheet(value: Any) -> Any:
    """A spreadsheet would run a text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
