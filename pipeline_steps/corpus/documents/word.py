"""Word files, as they read with every tracked change accepted."""

import io
import zipfile

import mammoth

from pipeline_steps.corpus.documents.html_parts import html_parts, parse_html, remove
from pipeline_steps.corpus.documents.outline import Part, UnreadableError
from pipeline_steps.corpus.limits import MAX_MARKUP_BYTES, MAX_MARKUP_PIECES, TooLargeError, TooLongError
from pipeline_steps.errors import first_line

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # of .doc files, and of any that has a password
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc '] => !
"""


def read_word(data: bytes, marks: bool) -> list[Part]:
    if data.startswith(_OLD_CONTAINER):
        raise UnreadableError("the file has a password, or is in Word's old format. Save it as DOCX without a password")
    try:
        _refuse_huge_parts(zipfile.ZipFile(io.BytesIO(data)))
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda _: [],
        ).value
    except (TooLargeError, TooLongError):
        raise
    except Exception as error:  # mammoth has no errors of its own for damage
        raise UnreadableError(f"the file is not a readable DOCX ({first_line(error)}). Save it again as DOCX") from None
    root = parse_html(html)
    for way_back in root.xpath("//a[starts-with(@href, '#footnote-ref') or starts-with(@href, '#endnote-ref')]"):
        remove(way_back)
    return html_parts(root, marks)


def _refuse_huge_parts(archive: zipfile.ZipFile) -> None:
    """Pictures and embedded files are never unpacked, so they do not count."""
    size = tags = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            if not member.filename.endswith((".xml", ".rels")) and not part.peek().lstrip().startswith(b"<"):  # type: ignore[attr-defined]
                continue
            size += member.file_size
            if size > MAX_MARKUP_BYTES:
                raise TooLargeError(MAX_MARKUP_BYTES)
            tags += part.read(MAX_MARKUP_BYTES).count(b"<")
            if tags > MAX_MARKUP_PIECES:
                raise TooLongError
