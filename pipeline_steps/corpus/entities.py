"""A document's sentences and candidate answers, as character offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pipeline_steps.batching import chunks_by_size
from pipeline_steps.tables import Row

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

NOUN_CHUNK = "NOUN"
CHARACTERS_PER_BATCH = 20_000  # spaCy's memory grows with a batch's text
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass
class _Candidate:
    text: str
    label: str
    mentions: list[tuple[int, int]] = field(default_factory=list)


def annotate(nlp: "Language", texts: Iterable[str]) -> Iterator[Row]:
    """For each text, its `sentences` and its `candidates` in order of first mention."""
    for batch in chunks_by_size(texts, len, CHARACTERS_PER_BATCH):
        with nlp.memory_zone():  # else the vocabulary grows with the corpus
            docs = nlp.pipe([_with_paragraphs(nlp.make_doc(text)) for text in batch])
            rows = [{"sentences": _sentences(doc), "candidates": _candidates(doc)} for doc in docs]
        yield from rows


def _with_paragraphs(doc: "Doc") -> "Doc":
    """A blank line ends a sentence, as after a headline."""
    for gap in _BLANK_LINE.finditer(doc.text):
        span = doc.char_span(*gap.span(), alignment_mode="expand")
        if span is not None and span.end < len(doc):
            doc[span.end].is_sent_start = True
    return doc


def _sentences(doc: "Doc") -> list[Row]:
    spans = ([token for token in sentence if not token.is_space] for sentence in doc.sents)
    return [{"start": words[0].idx, "end": words[-1].idx + len(words[-1])} for words in spans if words]


def _candidates(doc: "Doc") -> list[Row]:
    # A chunk headed by a name ("agent Clint Hill") is that name again.
    chunks = [chunk for chunk in doc.noun_chunks if chunk.root.pos_ != "PRON" and not chunk.root.ent_type_]
    found: dict[str, _Candidate] = {}
    for span, label in [
        *((entity, entity.label_) for entity in doc.ents),
        *((c, NOUN_CHUNK) for c in chunks),
    ]:
        core = _trim(span)
        if any(character.isalnum() for character in core.text):
            candidate = found.setdefault(" ".join(core.text.casefold().split()), _Candidate(core.text, label))
            candidate.mentions.append((core.start_char, core.end_char))
    candidates = sorted(_merge_names(found), key=lambda candidate: min(candidate.mentions))
    return [
        {
            "text": candidate.text,
            "label": candidate.label,
            "mentions": [{"start": start, "end": end} for start, end in sorted(set(candidate.mentions))],
        }
        for candidate in candidates
    ]


def _trim(span: "Span") -> "Span":
    """Without articles, pronouns, possessive endings and punctuation at its edges."""

    def is_filler(token: "Token") -> bool:
        is_mark = token.is_punct and token.text not in "%#"
        return token.is_space or is_mark or token.pos_ in ("DET", "PRON") or token.tag_ == "POS"

    kept = [token.i for token in span if not is_filler(token)]
    return span.doc[kept[0] : kept[-1] + 1] if kept else span.doc[0:0]


def _merge_names(found: dict[str, _Candidate]) -> list[_Candidate]:
    """Fold "Hill" into "Clint Hill", unless it could also mean "Anita Hill"."""
    longer_names: dict[str, list[_Candidate]] = {}
    merged = []
    for key in sorted(found, key=lambda key: -len(key.split())):
        candidate, words = found[key], key.split()
        # The tagger often mislabels a bare surname, but a place is not the person or club named after it.
        could_be_person = candidate.label in ("PERSON", "ORG") or (
            candidate.label == NOUN_CHUNK and candidate.text.istitle()
        )
        owners = [
            owner
            for owner in longer_names.get(key, [])
            if owner.label == candidate.label or (owner.label == "PERSON" and could_be_person)
        ]
        if len(owners) == 1:
            owners[0].mentions += candidate.mentions
            continue
        merged.append(candidate)
        if candidate.label in ("PERSON", "ORG"):
            parts = [part for cut in range(1, len(words)) for part in (words[:cut], words[cut:])]
            for part in {" ".join(part) for part in parts}:
                longer_names.setdefault(part, []).append(candidate)
    return merged
