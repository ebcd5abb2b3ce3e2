"""A document's sentences and candidate answers, as character offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pipeline_steps.batching import chunks_by_size
from pipeline_steps.tables import Row
from pipeline_steps.text.abbreviations import find_definitions

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

NOUN_CHUNK = "NOUN"
CHARACTERS_PER_BATCH = 20_000  # spaCy's memory grows with a batch's text
_BLANK_LINE = re.compile(r"\n\s*\n")
# Before "of", these only count or classify what follows.
_MEASURES = re.compile(
    "(amount|bit|bunch|case|class|couple|deal|family|form|handful|kind|lack|lot|majority|matter|number|pair|part"
    "|plenty|range|rest|series|set|sort|term|type|variety|way)(e?s)?"
)
_SELF_REFERENCES = ("approach", "article", "paper", "study", "work")  # after "this" or "our"


@dataclass
class _Candidate:
    text: str
    label: str
    mentions: list[tuple[int, int]] = field(default_factory=list)


def annotate(nlp: "Language", texts: Iterable[str], refine: bool = True) -> Iterator[Row]:
    """For each text, its `sentences` and its `candidates` in order of first mention."""
    for batch in chunks_by_size(texts, len, CHARACTERS_PER_BATCH):
        with nlp.memory_zone():  # else the vocabulary grows with the corpus
            docs = nlp.pipe([_with_paragraphs(nlp.make_doc(text)) for text in batch])
            rows = [{"sentences": _sentences(doc), "candidates": _candidates(doc, refine)} for doc in docs]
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


def _candidates(doc: "Doc", refine: bool) -> list[Row]:
    # A chunk headed by a name ("agent Clint Hill") is that name again.
    chunks = [chunk for chunk in doc.noun_chunks if chunk.root.pos_ != "PRON" and not chunk.root.ent_type_]
    spans = [*((entity, entity.label_) for entity in doc.ents), *((chunk, NOUN_CHUNK) for chunk in chunks)]
    found: dict[str, _Candidate] = {}
    for span, label in spans:
        core = _trim(span)
        if any(character.isalnum() for character in core.text) and not (refine and _names_nothing(span)):
            candidate = found.setdefault(name_key(core.text), _Candidate(core.text, label))
            candidate.mentions.append((core.start_char, core.end_char))
    if refine:
        _merge_abbreviations(doc.text, found)
    candidates = sorted(_merge_names(found), key=lambda candidate: min(candidate.mentions))
    return [
        {
            "text": candidate.text,
            "label": candidate.label,
            "mentions": [{"start": start, "end": end} for start, end in sorted(set(candidate.mentions))],
        }
        for candidate in candidates
    ]


def name_key(text: str) -> str:
    return " ".join(text.casefold().split())


def _names_nothing(span: "Span") -> bool:
    """A measure ("a great deal of"), the text itself ("this paper"), or a phrase cut inside a bracket or a word."""
    head, rest, text = span.root.lower_, span.doc[span.end : span.end + 1].text, _trim(span).text
    if (_MEASURES.fullmatch(head) and rest == "of") or (head in _SELF_REFERENCES and span[0].lower_ in ("this", "our")):
        return True
    before = span.doc[span.start - 1].text_with_ws if span.start else ""
    is_cut = before == "-" or (rest == "-" and not span[-1].whitespace_)
    return is_cut or text.count("(") != text.count(")")


def _merge_abbreviations(text: str, found: dict[str, _Candidate]) -> None:
    """Make one candidate of "generative adversarial networks (GANs)", "GAN" and "GANs"."""
    definitions = list(find_definitions(text))
    owners: dict[str, _Candidate] = {}
    for full, short in definitions:
        name, stem = text[slice(*full)], text[slice(*short)].removesuffix("s")
        merged = owners.get(name_key(stem)) or owners.get(name_key(name)) or _Candidate(name, NOUN_CHUNK)
        merged.mentions += [full, short]
        owners |= dict.fromkeys(map(name_key, (name, stem, f"{stem}s")), merged)
    defining = {offset for (start, _), (_, end) in definitions for offset in range(start, end)}
    for key, candidate in list(found.items()):
        # Inside a definition, the tagger finds pieces of the name.
        candidate.mentions = [(start, end) for start, end in candidate.mentions if end - 1 not in defining]
        if key in owners:
            owners[key].mentions += candidate.mentions
            if owners[key].label == NOUN_CHUNK:
                owners[key].label = candidate.label
        if key in owners or not candidate.mentions:
            del found[key]
    found |= {name_key(merged.text): merged for merged in owners.values()}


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
