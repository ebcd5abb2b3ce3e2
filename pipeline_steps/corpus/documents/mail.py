"""E-mails: who wrote to whom, and the whole thread, without footers."""

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from itertools import groupby

from pipeline_steps.corpus.documents.decoding import decoded
from pipeline_steps.corpus.documents.html_parts import html_parts, parse_html
from pipeline_steps.corpus.documents.mail_footers import without_footers
from pipeline_steps.corpus.documents.outline import Part, UnreadableError, tidy
from pipeline_steps.corpus.documents.wrapping import rejoined
from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, MAX_MARKUP_PIECES, TooLongError
from pipeline_steps.errors import first_line

log = logging.getLogger(__name__)

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
# The parser's time grows with the square of a header's length.
_LONGEST_HEADER = 5000
_POLICY = email.policy.default.clone(
    header_factory=lambda name, value: email.policy.default.header_factory(name, value[:_LONGEST_HEADER])
)
_QUOTE_MARKS = re.compile(r"(?: ?>(?![=\d]))* ?")
_ADDRESS_AFTER_NAME = re.compile(r"""(?<=[\w"')]) <[^<>@\s]{1,64}@[^<>\s]{1,255}>""")


def read_mail(data: bytes, marks: bool, where: str) -> list[Part]:
    if data.count(b"\n") > MAX_MARKUP_PIECES:
        raise TooLongError
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = decoded(data, None).encode()
    reader = _Reader(marks)
    try:
        message = email.message_from_bytes(data.lstrip(), policy=_POLICY)
        parts = reader.message(message)
    except (RecursionError, IndexError, AttributeError, ValueError) as error:
        raise UnreadableError(f"the e-mail is damaged ({first_line(error)}). Save it again") from None
    if not reader.has_text:
        raise UnreadableError(
            "the e-mail has no text, or is encrypted. Save its text or its attachment as a file, and name that"
        )
    if reader.attachments:
        log.warning("%s has attachments, which are not read: %s.", where, ", ".join(map(repr, reader.attachments)))
    return _cleaned(parts, marks)


def read_pasted_mail(text: str) -> list[Part]:
    """An e-mail as it is shown, in a text file."""
    return _cleaned(list(_paragraphs(text)), marks=False)


def _cleaned(parts: list[Part], marks: bool) -> list[Part]:
    parts = without_footers(parts)
    return parts if marks else [replace(part, text=_ADDRESS_AFTER_NAME.sub("", part.text)) for part in parts]


class _Reader:
    def __init__(self, marks: bool) -> None:
        self.marks = marks
        self.attachments: list[str] = []
        self.has_text = False

    def message(self, message: EmailMessage) -> list[Part]:
        raw = {name.title(): value for name, value in message.raw_items()}
        lines = "\n".join(f"{name}: {_header(raw[name])}" for name in _HEADERS if raw.get(name, "").strip())
        body = self._body(message)
        return [Part("prose", lines), *body] if lines else body

    def _body(self, part: EmailMessage) -> list[Part]:
        kind = part.get_content_type()
        children: list = list(part.iter_parts())
        if kind == "message/rfc822":
            return [piece for forwarded in children for piece in self.message(forwarded)]
        if kind == "multipart/alternative":
            # The last form is the richest: HTML keeps tables, and hides the addresses of links.
            return next(filter(None, map(self._body, reversed(children))), [])
        if children:
            return [piece for child in children for piece in self._body(child)]
        # A multipart whose boundary is missing still holds its text.
        if part.is_attachment() or not kind.startswith(("text/plain", "text/html", "multipart/")):
            if (name := part.get_filename()) and (part.is_attachment() or not kind.startswith("image/")):
                self.attachments.append(name)
            return []
        text = decoded(part.get_payload(decode=True) or b"", part.get_content_charset())  # type: ignore[arg-type]
        if kind == "text/html":
            parts = html_parts(parse_html(text), self.marks)
        else:
            parts = list(_paragraphs(text, flowed=part.get_param("format"), spaceless=part.get_param("delsp")))
        self.has_text |= bool(parts)
        return parts


def _header(raw: str) -> str:
    """Read as a subject is, so that a date or an odd address stays as it was written."""
    value = decoded(tidy(raw).encode(errors="surrogateescape"), None)
    return tidy(_POLICY.header_factory("Subject", value))


def _paragraphs(text: str, flowed: object = None, spaceless: object = None) -> Iterator[Part]:
    """In the flowed format, a line that ends in a space goes on."""
    if len(text) > 2 * MAX_DOCUMENT_CHARACTERS:
        raise TooLongError
    soft_end = "" if str(spaceless).lower() == "yes" else " "
    is_flowed = str(flowed).lower() == "flowed"
    for quoted, lines in groupby(map(_unquoted, text.splitlines()), key=lambda line: line[0]):
        passage = "\n".join(line for _, line in lines)
        if is_flowed:
            passage = re.sub(r"(?<!^--) \n(?!\n)", soft_end, passage, flags=re.MULTILINE)
        for paragraph in "\n".join(map(_tidy_line, passage.split("\n"))).split("\n\n"):
            if paragraph := paragraph.strip():
                yield Part("prose", paragraph if is_flowed else rejoined(paragraph), quoted=quoted)


def _unquoted(line: str) -> tuple[int, str]:
    marks = _QUOTE_MARKS.match(line)[0]  # type: ignore[index]
    return marks.count(">"), line[len(marks) :]


def _tidy_line(line: str) -> str:
    """Tabs set off the cells of a pasted table."""
    return "\t".join(map(tidy, line.split("\t"))).strip()
