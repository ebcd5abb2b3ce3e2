"""The text of bytes whose encoding is declared, as in a page or an e-mail, and often wrongly."""

import codecs
from contextlib import suppress

import chardet

from pipeline_steps.corpus.streams import ENCODINGS

# Browsers read these names as Windows-1252, and so writers have come to mean it.
_VAGUE = ("ascii", "iso8859-1")


def decoded(data: bytes, declared: str | None) -> str:
    """Valid UTF-8 is so by design, whatever is declared."""
    with suppress(UnicodeError):
        if not data.isascii():
            return data.decode("utf-8-sig")
    with suppress(LookupError, ValueError):
        if declared and codecs.lookup(declared).name not in _VAGUE:
            return data.decode(declared)
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=max(len(data), 1))["encoding"]
    return data.decode(found or "cp1252", errors="replace")
