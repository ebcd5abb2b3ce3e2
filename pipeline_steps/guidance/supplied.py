"""Finding a user's own entities and answers in their documents."""

import logging
import re
from collections.abc import Iterator
from typing import Literal
from unicodedata import normalize

from pipeline_steps.corpus.entities import NOUN_CHUNK, name_key
from pipeline_steps.tables import Row

log = logging.getLogger(__name__)
_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


def with_supplied_candidates(row: Row) -> Row:
    """Supplied entities take the place of the tagger's candidates, and supplied answers join them."""
    tagged = {name_key(candidate["text"]): candidate for candidate in row["candidates"]}
    candidates = {} if "supplied_entities" in row else dict(tagged)
    for item in (*row.get("supplied_entities", ()), *row.get("supplied_qa_pairs", ())):
        key, found = name_key(item["answer"]), _pattern_of(item["answer"]).finditer(row["document"])
        if mentions := [{"start": match.start(), "end": match.end()} for match in found]:
            label = tagged[key]["label"] if key in tagged else NOUN_CHUNK
            candidates.setdefault(key, {"text": item["answer"], "label": label, "mentions": mentions})
        elif not item["question"]:
            log.warning("The entity %r is not in the document %s, and is left out.", item["answer"], row["id"])
    return row | {"candidates": sorted(candidates.values(), key=lambda candidate: candidate["mentions"][0]["start"])}


def _pattern_of(name: str) -> re.Pattern[str]:
    """As whole words, whatever their case, spacing, apostrophes and encoding of accents."""
    forms = (r"\s+".join(map(re.escape, normalize(form, name).split())) for form in _FORMS)
    either = re.sub("['’]", "['’]", "|".join(forms))
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)


def supplied_pairs(row: Row) -> Iterator[Row]:
    places = {name_key(candidate["text"]): place for place, candidate in enumerate(row["candidates"])}
    for rank, item in enumerate(row["supplied_qa_pairs"]):
        place = places.get(name_key(item["answer"]))
        outcome = {"verified": place is not None, "selected": place is not None}
        refusal = "the answer is not in the document" if place is None else None
        origin = {"id": row["id"], "candidate": place, "rank": rank, "asked_by": "supplied", "confidence": 1.0}
        yield item | origin | outcome | {"refusal": refusal}
