"""What each sentence of a summary claims, if anything."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pipeline_steps.checking.framing import (
    is_chatter,
    is_clause,
    is_refusal,
    is_stock,
    names_person,
    opening_frame,
    states_fact,
)
from pipeline_steps.checking.mentions import DocumentMentions, Mention
from pipeline_steps.checking.wording import row_in_words
from pipeline_steps.text.markup import Excerpt, whole, without_markup
from pipeline_steps.text.sentences import Span
from pipeline_steps.text.structure import Sentence, read_sentences

_TITLE_WORD = re.compile(r"(?<=[ -])[A-Z](?=[a-z])")
_TITLE_WORDS = 8
_BOLD_LABEL = re.compile(r"\W{0,3}\*\*[^*]+(?::\*\*|\*\* ?[:–—]|\*\* -) *")
_RUN_IN_TITLE = re.compile(r"\*\*[^*]{1,40}\.\*\* +\S")


@dataclass(frozen=True)
class Claim:
    span: Span
    kind: Literal["claim", "no_claim", "refusal"]
    text: str = ""  # worded so that it stands alone
    stated: Excerpt = whole("")  # noqa: RUF009  # the part whose names and numbers must be in the document
    topic: str = ""  # a label that the text can do without

    def unsupported(self, summary: str, document: DocumentMentions) -> list[Mention]:
        """As they stand in the summary."""
        found = document.unsupported(self.stated.text) if self.stated.text else []
        placed = ((self.stated.place(mention.start, mention.end), mention.kind) for mention in found)
        return [Mention(start, end, summary[start:end], kind) for (start, end), kind in placed]


def read_claims(summary: str, by_line: bool = False) -> list[Claim]:
    """One for each sentence."""
    sentences = read_sentences(summary, by_line)
    below: dict[int | None, list[Sentence]] = {}
    for sentence in sentences:
        below.setdefault(sentence.parent, []).append(sentence)
    return [_claim(one, sentences, below.get(number, []), summary) for number, one in enumerate(sentences)]


def read_mentions(*sources: str) -> DocumentMentions:
    lines = (line for source in sources for line in [*source.split("\n"), ""])
    return DocumentMentions("\n".join(without_markup(whole(line)).text for line in lines).rstrip("\n"))


def unsupported_mentions(summary: str, document: DocumentMentions) -> list[Mention]:
    return [mention for claim in read_claims(summary) for mention in claim.unsupported(summary, document)]


def _claim(sentence: Sentence, sentences: Sequence[Sentence], below: Sequence[Sentence], summary: str) -> Claim:
    span, plain = sentence.span, sentence.plain
    if sentence.kind == "header" or is_chatter(plain.text):
        return Claim(span, "no_claim")
    if is_refusal(plain.text):
        return Claim(span, "refusal", plain.text)
    if sentence.cells and sentence.parent is not None:
        cells = replace(plain, text=re.sub(r"[|\t]", "\n", plain.text))
        return Claim(span, "claim", row_in_words(sentences[sentence.parent].cells, sentence.cells), cells)
    if _is_title(sentence, below, is_last=sentence is sentences[-1]) or _RUN_IN_TITLE.match(summary, span.start):
        if not states_fact(plain.text):
            return Claim(span, "no_claim")
        stated = _untitled(plain) if _is_headline_case(plain.text) else plain
        # Its items are judged with it, as "The policy covers: fire".
        completed = plain.text.endswith(":") and any(map(_is_fragment, below))
        return Claim(span, "no_claim" if completed else "claim", stated.text, stated)
    stated, topic = plain[opening_frame(plain.text) :], ""
    text = stated.text
    label, body = _labelled(sentence, summary)
    if 0 < len(body.text) < len(text) and _is_topic(label, sentence.kind == "item" or summary[span.start] in "*_"):
        stated = body
        if is_clause(body.text):
            text, topic = body.text, label
    if _is_fragment(sentence):
        text = ": ".join([*reversed(list(_leads(sentence, sentences))), text])
    return Claim(span, "claim", text, stated, topic)


def _is_title(sentence: Sentence, below: Sequence[Sentence], is_last: bool) -> bool:
    text = sentence.plain.text
    if sentence.kind == "heading":
        return True
    if not sentence.leads_on:
        return False
    if below or text.endswith(":") or is_stock(text):
        return bool(below) or sentence.kind != "item" or text.endswith(":")
    is_short = len(text.split()) <= _TITLE_WORDS and sentence.body == sentence.plain
    return sentence.kind == "prose" and is_short and _is_headline_case(text) and not is_last


def _is_headline_case(text: str) -> bool:
    return not text.islower() and all(not word.islower() or len(word) < 5 for word in text.split())


def _labelled(sentence: Sentence, summary: str) -> tuple[str, Excerpt]:
    """Its label, and the rest. In bold, a label may be long, or end with a dash."""
    if found := _BOLD_LABEL.match(summary, *sentence.span):
        end = bisect_left(sentence.plain.offsets, found.end())
        return sentence.plain.text[:end].rstrip(" :–—-"), sentence.plain[end:]
    return sentence.label, sentence.body


def _is_topic(label: str, set_off: bool) -> bool:
    """Whether it is one like "**Cost:**", whose capitals do not make it a name."""
    return not any(map(str.isdigit, label)) and not states_fact(label) and (set_off or not names_person(label))


def _is_fragment(sentence: Sentence) -> bool:
    return sentence.kind == "item" and sentence.parent is not None and not is_clause(sentence.body.text)


def _leads(sentence: Sentence, sentences: Sequence[Sentence]) -> Iterator[str]:
    """What a list item completes, the nearest first."""
    while sentence.kind == "item" and sentence.parent is not None:
        sentence = sentences[sentence.parent]
        text = sentence.plain.text
        if sentence.leads_on and not (is_stock(text) or is_chatter(text)):
            yield text.rstrip(":")


def _untitled(title: Excerpt) -> Excerpt:
    """Without the capitals of headline case, which would make every word a name."""
    return replace(title, text=_TITLE_WORD.sub(lambda letter: letter[0].lower(), title.text))
