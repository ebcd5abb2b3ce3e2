"""Echo questions: an answer's own sentence, with a question word in the answer's place."""

import re

# By spaCy's label: the question word, and the prepositions that it takes with it.
_QUESTION_WORDS = {
    "PERSON": ("who", ()),
    "CARDINAL": ("how many", ()),
    "MONEY": ("how much", ()),
    "PERCENT": ("how much", ()),
    "QUANTITY": ("how much", ()),
    "DATE": ("when", ("on", "in")),
    "TIME": ("when", ("at", "in")),
    "GPE": ("where", ("in", "at")),
    "LOC": ("where", ("in", "at")),
    "FAC": ("where", ("in", "at")),
}
_DETERMINER = re.compile(r"\b(?:an?|the|any|some|this|these|those|my|our|your|his|its|their) $", re.IGNORECASE)
# "(NNs)" after "neural networks" would give the answer away, and ", 47," after a name says little.
_ASIDE = re.compile(r"^(?: ?\([^()]*\)|, \d+,)")
_DATELINE = re.compile(r"^[^()]{0,40}\([A-Z]+\)(?: -- |(?=[\w\"“]|$))")  # "Paris (CNN)"
_TITLES = re.compile(r"(?:\b[A-Z][\w.]* )+$")  # "Russian President", before a name
_POSSESSIVE = re.compile(r"^['’]s\b")


def echo_question(before: str, after: str, label: str) -> str:
    """From the sentence's text on either side of an answer: "Who opened it in Cork?", or "Ann opened it where?"."""
    before, after = (re.sub(r"\s+", " ", side) for side in (before.rstrip("$£€"), after))
    before, after = _DATELINE.sub("", before), _ASIDE.sub("", after)
    if label == "PERSON" and (titles := _TITLES.search(before)) and (titles.start() or before.count(" ") > 1):
        before = before[: titles.start()]
    word, prepositions = _QUESTION_WORDS.get(label, ("what", ()))
    if not after.startswith(" of "):  # "the what of Rome" needs its article
        before = _DETERMINER.sub("", before)
    if _POSSESSIVE.match(after):
        word, after = "whose", after[2:]
    elif prepositions:
        start, _, last = before.rstrip().rpartition(" ")
        word, before = (word, f"{start} ") if last.lower() in prepositions else ("what", before)
    question = f"{before}{word}{after}".strip().rstrip(".!?,;: \"'’”")
    return f"{question[0].upper()}{question[1:]}?"
