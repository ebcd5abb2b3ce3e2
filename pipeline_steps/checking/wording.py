"""Wording list items, table rows and turns as the prose that an entailment model was trained on."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from pipeline_steps.text.sentences import ends_sentence
from pipeline_steps.text.structure import Sentence

_FIRST_PERSON = re.compile(r"\b(?:I(?:['’](?:m|ve|ll|d)| am| have| do not| don['’]t)?|[Mm]y|me)\b(?![-./]\w)")
_THIRD_PERSON = {
    "i'm": " is", "i am": " is", "i've": " has", "i have": " has", "i'll": " will", "i'd": " would",
    "i do not": " does not", "i don't": " does not", "my": "'s",
}  # fmt: skip
_PERIOD = re.compile(r"(?:FY ?)?(?:19|20)\d\d\b|(?:Q|H|FY ?)\d")
_LONGEST_LEAD = 160  # characters; a longer one is not repeated before each of its items


def in_words(sentence: Sentence, sentences: Sequence[Sentence]) -> str:
    """The sentence so that it stands alone, but for the label of its turn."""
    parent = None if sentence.parent is None else sentences[sentence.parent]
    if sentence.cells and parent and parent.cells and sentence.kind == "row":
        return row_in_words(parent.cells, sentence.cells)
    text = sentence.body.text or sentence.label
    if speaker := sentence.speaker:
        text = _FIRST_PERSON.sub(lambda i: speaker + _THIRD_PERSON.get(i[0].lower().replace("’", "'"), ""), text)
    return text


def repeats_lead(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """Whether it is a list item that is worded together with the line above its list."""
    if sentence.kind != "item" or sentence.parent is None:
        return False
    lead = sentences[sentence.parent]
    return lead.leads_on and len(lead.plain.text) <= _LONGEST_LEAD


def is_completed(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """Whether its wording takes in the line that it stands under."""
    return (sentence.kind == "row" and bool(sentence.cells)) or repeats_lead(sentence, sentences)


def row_in_words(header: Sequence[str], cells: Sequence[str]) -> str:
    """Each cell with its row and its column."""
    (kind, name), *columns = zip_longest((title[:_LONGEST_LEAD] for title in header), cells, fillvalue="")
    row = f"{kind} {name}".strip()
    return " ".join(_cell_in_words(row, name, column, cell) for column, cell in columns if cell) or row


def _cell_in_words(row: str, name: str, column: str, cell: str) -> str:
    if _PERIOD.match(column):
        return f"In {column}, the {name} is {cell}."
    return f"For {row}, the {column} is {cell}." if column else f"For {row}, {cell}."


def closed(text: str) -> str:
    return text if ends_sentence(text) else text.rstrip(":,; ") + "."


def tidy(text: str) -> str:
    """Tokenized text, written as the model saw text in training."""
    text = re.sub(r"` ?` ?| ?''", '"', " ".join(text.split()))
    return re.sub(r" (?=[.,;:!?](?: |$)|'s\b|n't\b)", "", text)
