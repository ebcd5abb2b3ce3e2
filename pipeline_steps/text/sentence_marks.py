"""The tags with which published outputs and references part their sentences."""

import re

# BERTSum's <q>, PEGASUS's <n>, the pointer-generator's <s>...</s> and OpenNMT's <t>...</t>.
_MARK = re.compile(r"<(?:[qn]|/?[st])>")


def marks_as_lines(text: str) -> str:
    """One sentence a line. A text without marks is returned as it is."""
    pieces = _MARK.split(text)
    return "\n".join(filter(None, map(str.strip, pieces))) if len(pieces) > 1 else text
