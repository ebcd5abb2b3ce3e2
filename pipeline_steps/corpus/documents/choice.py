"""Which kind of document a file is, and its text. A kind's library is imported only when it is met."""

import re
from typing import Literal

from pipeline_steps.corpus.documents.outline import Part, UnreadableError, as_text
from pipeline_steps.corpus.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, TooLargeError, TooLongError, too_long
from pipeline_steps.corpus.sources import DOCUMENT_KINDS, SUFFIXES, InputFile, suffix_of
from pipeline_steps.corpus.streams import Stream, text_blocks, whole_text, with_unix_line_ends
from pipeline_steps.errors import UserError

# What the text is for. `corpus` and `summarize` get no marks, and `summarize` also looks into .txt files.
Use = Literal["corpus", "summarize", "check"]

_OTHER_SUFFIXES = (".doc", ".rtf", ".odt", ".pages", ".ppt", ".pptx", ".epub", ".msg", ".mht", ".mhtml")
_START_BYTES = 4096
_PDF = re.compile(rb"%PDF-\d\.\d\s*[%\d]")
_HTML = re.compile(
    rb"(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*"
    rb"<(?:!doctype html|html|head|body|div|p|h[1-6]|article|section|table|ul)[\s>]",
    re.IGNORECASE,
)
_TRANSPORT_HEADERS = {b"mime-version", b"return-path", b"delivered-to", b"content-transfer-encoding"}
_HEADER_LINES = re.compile(rb"(?:[A-Za-z][\w-]*:.*\n(?:[ \t].*\n)*)+")


def kind_of(stream: Stream, file: InputFile, use: Use) -> str | None:
    """By its suffix, or by its first bytes where the suffix says nothing. None for a table or plain text."""
    suffix, start = suffix_of(file.path), stream.peek(_START_BYTES)
    if suffix in SUFFIXES and suffix not in DOCUMENT_KINDS and (suffix, use) != (".txt", "summarize"):
        return None
    if _PDF.match(start):
        return "pdf"
    if suffix in DOCUMENT_KINDS:
        return None if (DOCUMENT_KINDS[suffix], use) == ("markdown", "check") else DOCUMENT_KINDS[suffix]
    start = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    if _HTML.match(start):
        return "html"
    if suffix in _OTHER_SUFFIXES:
        return "other"
    headers = _HEADER_LINES.match(start)
    names = set(re.findall(rb"(?m)^([\w-]+):", headers[0].lower())) if headers else set()
    return "mail" if names & _TRANSPORT_HEADERS and len(names) > 2 else None


def is_pasted_mail(text: str) -> bool:
    names = set(re.findall(r"(?m)^(\w+):", text[:_START_BYTES].partition("\n\n")[0].lower()))
    return "from" in names and bool(names & {"to", "subject"})


def document_text(kind: str, stream: Stream, file: InputFile, use: Use) -> str:
    """Raises `UnreadableError` for a file that gives no text, and `UserError` for one past a limit."""
    try:
        return _text(_parts(kind, stream, file, use == "check"), kind, use)
    except TooLongError:
        raise too_long(str(file), "document") from None
    except TooLargeError as error:
        raise UserError(
            f"{file} is larger, or unpacks to more, than the limit of {error.args[0] // 10**6} MB. "
            "Split it, or save it as plain text."
        ) from None


def pasted_mail_text(text: str, file: InputFile) -> str:
    from pipeline_steps.corpus.documents.mail import read_pasted_mail

    try:
        return _text(read_pasted_mail(text), "mail", "summarize")
    except TooLongError:
        raise too_long(str(file), "document") from None


def _text(parts: list[Part], kind: str, use: Use) -> str:
    # Where a reply stands between quotations, only their marks tell who wrote what.
    depths = [part.quoted for part in parts]
    interleaved = kind == "mail" and depths != sorted(depths)
    if text := as_text(parts, marks=use == "check", quotes=use == "check" or interleaved):
        return text
    remedy = (
        "If a script writes the page, save it from a browser" if kind == "html" else "Check that it is the right file"
    )
    raise UnreadableError(f"the file holds no text. {remedy}")


def _parts(kind: str, stream: Stream, file: InputFile, marks: bool) -> list[Part]:
    if kind == "html":
        from pipeline_steps.corpus.documents.page import read_page

        return read_page(_at_most(stream, MAX_MARKUP_BYTES), marks)
    if kind == "markdown":
        from pipeline_steps.corpus.documents.markdown import read_markdown

        return read_markdown(whole_text(with_unix_line_ends(text_blocks(stream, file)), file))
    if kind == "word":
        from pipeline_steps.corpus.documents.word import read_word

        return read_word(_at_most(stream, MAX_FILE_BYTES), marks)
    if kind == "pdf":
        from pipeline_steps.corpus.documents.pdf import read_pdf

        return read_pdf(_at_most(stream, MAX_FILE_BYTES), str(file))
    if kind == "mail":
        from pipeline_steps.corpus.documents.mail import read_mail

        return read_mail(_at_most(stream, MAX_MARKUP_BYTES), marks, str(file))
    raise UnreadableError(f"{suffix_of(file.path)} files are not read. Save it as DOCX, PDF, HTML, .eml or plain text")


def _at_most(stream: Stream, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise TooLargeError(limit)
    return data
