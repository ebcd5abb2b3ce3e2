"""How large a document, and the row that holds it, may be."""

from pipeline_steps.errors import UserError

# About 85,000 words: several book chapters, and half of what spaCy's parser accepts.
MAX_DOCUMENT_CHARACTERS = 500_000
# Reading stops here, so that a huge row is never held or unpacked. Escapes and other columns fit.
MAX_ROW_CHARACTERS = 32 * MAX_DOCUMENT_CHARACTERS
# A workbook's texts are stored together and loaded at once.
MAX_WORKBOOK_BYTES = 200_000_000
# A PDF or a Word file is mostly pictures, which are not unpacked.
MAX_FILE_BYTES = 200_000_000
# A page, an e-mail, or the XML of a Word file is parsed at once. Its pieces are its tags or lines.
MAX_MARKUP_BYTES = 50_000_000
MAX_MARKUP_PIECES = 1_000_000


class TooLongError(Exception):
    """A document has passed the limit on its text, or has more pieces than such a text needs."""


class TooLargeError(Exception):
    """A file has passed the limit that is given, in bytes."""


def too_long(where: str, what: str = "row", hint: str = "") -> UserError:
    return UserError(
        f"{where}: the {what} is too long. The limit is {MAX_DOCUMENT_CHARACTERS:,} characters a text. "
        f"Split it into shorter documents, or remove it. {hint}".rstrip()
    )
