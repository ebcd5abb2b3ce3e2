"""Saying who is meant by the pronoun that opens a summary's sentence."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from pipeline_steps.checking.evidence import COMMON_STEMS, stems
from pipeline_steps.text.spacy_models import load_spacy_model

_PRONOUN = re.compile(r"(?:\w+, )?(?:(he|she|his|her)|(it(?! (?:is|was)\b|')|its))\b", re.IGNORECASE)
_POSSESSIVE = ("his", "her", "its")
LOOK_BACK = 3  # sentences


def with_referent(claim: str, earlier: Sequence[str], evidence: Collection[str]) -> str:
    """The claim with a name for its pronoun, unless the evidence's stems show that it is about the same one."""
    if not (found := _PRONOUN.match(claim)):
        return claim
    is_person, group = bool(found[1]), found.lastindex or 0
    for sentence in reversed(earlier):
        if _PRONOUN.match(sentence):
            continue
        parsed = load_spacy_model()(sentence)
        subject = next((chunk for chunk in parsed.noun_chunks if chunk.root.dep_.startswith("nsubj")), None)
        people = [name for name in parsed.ents if name.label_ == "PERSON"]
        candidates: list[Any] = [*people, *([subject.root] if subject else [])] if is_person else _nouns(parsed)
        if any(word in evidence and word not in COMMON_STEMS for one in candidates for word in stems(one.text)):
            return claim
        if subject is None or subject.root.pos_ != "PROPN":
            return claim
        if is_person == (subject.root.ent_type_ in ("ORG", "GPE")):
            return claim
        name = subject.text + "'s" * (found[group].lower() in _POSSESSIVE)
        return claim[: found.start(group)] + name + claim[found.end(group) :]
    return claim


def _nouns(parsed: Any) -> list[Any]:
    return [token for token in parsed if token.pos_ in ("NOUN", "PROPN")]
