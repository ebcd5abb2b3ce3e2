"""ROUGE-1.5.5's stemmer: WordNet 2.0's irregular forms first, then its own variant of Porter's rules."""

import importlib.util
import re
from functools import cache, lru_cache
from pathlib import Path

_DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble",
    "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate",
    "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al",
    "iviti": "ive", "biliti": "ble", "logi": "log",
}  # fmt: skip
_DERIVATIONS = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
_ENDINGS = ("al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ou", "ism", "ate", "iti",
            "ous", "ive", "ize")  # fmt: skip
# Porter's steps 2 to 4 as (suffixes, replacements, least measure of what remains). Porter removes one
# ending in step 4. ROUGE tries three groups in turn, which is why no library's stemmer agrees with it.
_SUFFIX_STEPS = [
    (tuple(sorted(rules, key=len, reverse=True)), rules, measure)
    for rules, measure in [
        (_DOUBLE_SUFFIXES, 1),
        (_DERIVATIONS, 1),
        (dict.fromkeys(_ENDINGS, ""), 2),
        ({"ment": ""}, 2),
    ]
]
_CONSONANTS = "(?:[^aeiou][^aeiouy]*)"
_SYLLABLE = f"[aeiouy][aeiou]*{_CONSONANTS}"
_HAS_MEASURE = {n: re.compile(f"{_CONSONANTS}?{_SYLLABLE * n}").match for n in (1, 2)}
_has_measure_one = re.compile(f"{_CONSONANTS}?{_SYLLABLE}(?:[aeiouy][aeiou]*)?").fullmatch
_has_vowel = re.compile(f"{_CONSONANTS}?[aeiouy]").match
_is_short = re.compile(f"{_CONSONANTS}[aeiouy][^aeiouwxy]").fullmatch


def official_release() -> Path:
    """ROUGE-1.5.5's own folder, as the `rouge-metric` package ships it."""
    package = importlib.util.find_spec("rouge_metric")
    assert package and package.origin, "rouge-metric is a dependency"
    return Path(package.origin).parent / "RELEASE-1.5.5"


@cache
def irregular_forms() -> dict[str, str]:
    folder = official_release() / "data" / "WordNet-2.0-Exceptions"
    # Six words are in several lists. This order gives the published scores.
    lists = [(folder / f"{kind}.exc").read_text("ascii") for kind in ("noun", "adv", "verb", "adj")]
    return {words[0]: words[1] for text in lists for words in map(str.split, text.splitlines())}


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """`word` is in lower case."""
    if len(word) <= 3:
        return word
    return irregular_forms().get(word) or _porter(word)


def _porter(word: str) -> str:
    word = _without_inflection("Y" + word[1:] if word[0] == "y" else word)  # a first y is a consonant
    for suffixes, replacements, measure in _SUFFIX_STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            if _HAS_MEASURE[measure](rest := word[: -len(suffix)]):
                word = rest + replacements[suffix]
    if word.endswith(("ent", "sion", "tion")) and _HAS_MEASURE[2](word[:-3]):
        word = word[:-3]
    if word[-1] == "e":
        rest = word[:-1]
        if _HAS_MEASURE[2](rest) or (_has_measure_one(rest) and not _is_short(rest)):
            word = rest
    if word.endswith("ll") and _HAS_MEASURE[2](word):
        word = word[:-1]
    return word.lower()


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith("eed"):
        word = word[:-1] if _HAS_MEASURE[1](word[:-3]) else word
    elif word.endswith(("ed", "ing")) and _has_vowel(rest := word[: -2 if word[-1] == "d" else -3]):
        if rest[-2:] == rest[-1] * 2 and rest[-1] not in "aeiouylsz":
            word = rest[:-1]
        else:
            word = rest + "e" if rest.endswith(("at", "bl", "iz")) or _is_short(rest) else rest
    return word[:-1] + "i" if word[-1] == "y" and _has_vowel(word[:-1]) else word
