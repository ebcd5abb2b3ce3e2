"""A text's sentences, each with what it stands under: its heading, the line that leads to its list, its speaker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipeline_steps.text.blocks import Block, Kind, read_blocks
from pipeline_steps.text.markup import Excerpt, with_marks, without_markup
from pipeline_steps.text.sentences import Span, ends_sentence, line_spans, sentence_spans, unwrapped

# Text without full stops is read in pieces, each of which fits a model's window.
_PIECE = re.compile(r"\S.{0,598}(?:\S(?!\S)|$)|\S{1,600}", re.DOTALL)
_CLOCK = r"[\[(]?(?:[\d/.-]{6,10},? )?\d{1,2}:\d\d(?::\d\d)?(?:\.\d{1,3})?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"(?:{_CLOCK}(?: -)? )?[^\w\s\"“'‘`]{{0,3}} ?"
    rf"(?P<label>[^\W\d_][\w'’.&/-]{{0,30}}(?:,? [\w'’.&/-]{{1,30}}){{0,4}}?)"
    rf"(?:(?: {_CLOCK}|\]| \([^()\n]{{1,40}}\))?:(?:[ \t]+|$)| +{_CLOCK}$)",
    re.MULTILINE,
)
_LABELLED_LINE = re.compile(rf"^(?:{_LABEL.pattern})|(?<=:\n)", re.MULTILINE)
_NAME = r"[A-Z][\w'’.-]{0,30}(?: [A-Z][\w'’.-]{0,30}){0,3}"
_SENDER = re.compile(rf'From: +"?({_NAME}|[\w.]{{1,40}}(?=@))')
_QUOTED_SENDER = re.compile(rf"On .*?\d(?: ?[AaPp][Mm])?,? (?![AP]M\b)({_NAME})(?: <[^<>]*>)? wrote:$")
_RUN_ON = re.compile(r"(?<![.!?:])\n(?=[a-z])")
_SHORT_LINE = 80  # characters; lines as short as this, after a colon, are a list without bullets
_LONGEST_ROW = 2000


@dataclass(frozen=True)
class Sentence:
    span: Span  # with the marks that touch it
    plain: Excerpt  # without marks
    body: Excerpt  # also without the label that it opens with
    kind: Kind
    parent: int | None  # the number of its heading, its table's header, or the sentence that leads to its list
    label: str = ""  # "Nora" in "Nora: Hello.", for the rest of her turn
    speaker: str = ""  # who "I" is
    cells: Sequence[str] = ()

    @property
    def leads_on(self) -> bool:
        """Whether what stands under it completes it."""
        return self.kind != "header" and not ends_sentence(self.plain.text)


def read_sentences(text: str, by_line: bool = False) -> list[Sentence]:
    """With `by_line`, each line is one sentence."""
    reader = _Reader(text, by_line)
    for block in read_blocks(text):
        reader.read(block)
    return reader.sentences


class _Reader:
    def __init__(self, text: str, by_line: bool) -> None:
        self.text, self.by_line = text, by_line
        self.sentences: list[Sentence] = []
        # What the next line may stand under, the innermost last: (rank, number). Headings rank below 0.
        self.open: list[tuple[int, int]] = []
        self.voices = _Voices()
        self.after_colon = False

    def read(self, block: Block) -> None:
        plain = block.content if block.kind == "code" else without_markup(block.content)
        listing = False
        for line in self._lines(plain, block):
            kind, rank = block.kind, {"heading": block.depth - 10, "header": 1, "row": 2}.get(block.kind, block.depth)
            leads = (line.text.endswith(":") and not _sender(line.text)) or bool(_LABEL.fullmatch(line.text))
            listing = not leads and (self.after_colon or (listing and len(line.text) <= _SHORT_LINE))
            if kind == "prose" and listing:
                kind, rank = "item", 1
            while self.open and self.open[-1][0] >= rank:
                self.open.pop()
            self.voices.begin_line(line.text, block, listing)
            self.sentences += self._sentences(line, kind, block)
            self.open.append((rank, len(self.sentences) - 1))
            self.after_colon = kind == "prose" and leads

    def _lines(self, plain: Excerpt, block: Block) -> Iterator[Excerpt]:
        text = plain.text
        if block.kind in ("prose", "item") and "\n" in text and not self.by_line:
            cuts = [0, *(found.start() for found in _LABELLED_LINE.finditer(text)), len(text)]
            text = "".join(unwrapped(text[start:end]) for start, end in pairwise(cuts))
            text = _RUN_ON.sub(" ", text) if block.kind == "item" else text
        lines = (Excerpt(text[start:end], plain.offsets[start:end]) for start, end in line_spans(text))
        return (line for line in lines if _has_words(line))

    def _sentences(self, line: Excerpt, kind: Kind, block: Block) -> Iterator[Sentence]:
        parent = self.open[-1][1] if self.open else None
        if block.cells and len(line.text) <= _LONGEST_ROW:
            yield Sentence(with_marks(self.text, line.place()), line, line, kind, parent, cells=block.cells)
            return
        spans = [Span(0, len(line.text))] if self.by_line or kind == "code" else sentence_spans(line.text)
        pieces = (line[slice(*piece.span())] for span in spans for piece in _PIECE.finditer(line.text, *span))
        for number, plain in enumerate(filter(_has_words, pieces)):
            found = None if kind == "code" else _LABEL.match(plain.text)
            body = plain
            if found and (not number or _is_name(found["label"])):
                self.voices.begin_turn(found["label"])
                body = plain[found.end() :]
            span = with_marks(self.text, plain.place())
            yield Sentence(span, plain, body, kind, parent, self.voices.label, self.voices.speaker)
            if not _is_name(self.voices.label):
                self.voices.label = ""


class _Voices:
    """Follows who is speaking, in a chat or a thread of e-mails."""

    def __init__(self) -> None:
        self.label = self.sender = self.announced = self.heard_last = ""
        self.lines = self.turns = 0
        self.heard: set[str] = set()
        self.is_chat = False
        self.senders: dict[int, str] = {}  # by how deeply their words are quoted

    @property
    def speaker(self) -> str:
        return self.sender or (self.label.split(",")[0] if _is_name(self.label) else "")

    def begin_line(self, line: str, block: Block, continues: bool) -> None:
        self.lines += 1
        if block.kind == "heading" or self.sender or not (continues or self.is_chat):
            self.label = ""
        if self.announced:
            self.senders[block.quoted] = self.announced
        self.announced = _sender(line)
        self.sender = "" if self.announced else self.senders.get(block.quoted, "")
        self.label = self.sender or self.label

    def begin_turn(self, label: str) -> None:
        # An article's "Opinion:" also comes back, but seldom, and nobody answers it.
        answers = label in self.heard and label != self.heard_last and _is_name(label)
        self.turns += 1
        self.is_chat |= answers and self.lines <= 3 * self.turns and not self.senders
        self.heard.add(label)
        self.heard_last = label
        self.label = label


def _sender(line: str) -> str:
    """Who wrote what follows, if the line says so."""
    found = _SENDER.match(line) or (len(line) < 200 and _QUOTED_SENDER.match(line))
    return found[1] if found else ""


def _is_name(label: str) -> bool:
    words = label.split()
    return len(words) == 1 or (bool(words) and not any(word.islower() for word in words))


def _has_words(excerpt: Excerpt) -> bool:
    return any(map(str.isalnum, excerpt.text))
