"""The legal notices and advertisements that mail programs add. Whatever says anything else stays."""

import re
from dataclasses import replace

from pipeline_steps.corpus.documents.outline import Part

_DEVICE = re.compile(
    r"^(?:Sent from my (?:iPhone|iPad|Android|Galaxy|Samsung|BlackBerry|mobile|phone)(?: (?:device|phone|smartphone))?"
    r"|(?:Get|Sent from) Outlook for \w+|Please consider the environment before printing[a-z -]{0,20})\.?$\n?",
    re.MULTILINE,
)
_OPENING = re.compile(
    r"^[ *_-]{0,80}(?:(?:(?:confidentiality|legal|important) )?(?:notice|disclaimer|note|confidential)\W{1,6})?"
    r"(?:this|the (?:information|contents?)(?: \w+){0,3}? (?:this|the)) "
    r"(?:electronic )?(?:e-?mail|message|communication|transmission)\b",
    re.IGNORECASE | re.MULTILINE,
)
_SECRET = re.compile(r"confidential|privileged", re.IGNORECASE)
_TO_A_STRANGER = re.compile(
    r"(?:intended|named) (?:recipient|addressee)|\baddressee|in error|by mistake|individual or entity", re.IGNORECASE
)
_LEGAL = re.compile(
    rf"{_SECRET.pattern}|{_TO_A_STRANGER.pattern}|prohibited|unauthori[sz]ed|unlawful|viruse?s?\b|notify the sender"
    r"|(?:delete|destroy) (?:it|th(?:is|e) (?:e-?mail|message|original)|all copies)|(?:views|opinions) expressed"
    r"|^thank you\W*$",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LONGEST_NOTICE = 2000


def without_footers(parts: list[Part]) -> list[Part]:
    kept = (replace(part, text=_without_notice(_DEVICE.sub("", part.text)).strip()) for part in parts)
    return [part for part in kept if part.text or part.cells]


def _without_notice(paragraph: str) -> str:
    """A notice speaks of the message itself, to someone who should not have it."""
    opening = _OPENING.search(paragraph, max(len(paragraph) - _LONGEST_NOTICE, 0))
    notice = " ".join(paragraph[opening.start() :].split()) if opening else ""
    if not opening or not _SECRET.search(notice) or not _TO_A_STRANGER.search(notice):
        return paragraph
    sentences = _SENTENCE_END.split(notice)
    others = [sentence for sentence in sentences if not _LEGAL.search(sentence) or _FIGURE.search(sentence)]
    return paragraph[: opening.start()] + " ".join(others)
