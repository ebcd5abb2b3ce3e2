"""Telling what a summary says about its subject from what it says about itself: preambles, titles, refusals."""

import re
from functools import lru_cache

from pipeline_steps.text.spacy_models import load_spacy_model
from pipeline_steps.text.stemming import stem
from pipeline_steps.text.words import words

_DIGEST = (
    r"(?:summar(?:y|ies)|overview|recap|synopsis|digest|rundown|breakdown|outline|gist|version|tl;?dr|minutes|notes"
    r"|points?|takeaways?|highlights?|findings|details|facts|ideas|items|decisions)"
)
_SOURCE = r"(?:article|document|text|passage|transcript|conversation|story|source|content|information|input)"
_STOCK = (
    "a an the of in on for from and or to is are was were as with by this these its some follow here below "
    "key main major important brief short quick concise final next other additional general overall executive top "
    "summary summarize overview recap synopsis tl dr tldr point takeaway highlight detail fact idea note bullet bottom "
    "line conclusion introduction background context article document text passage transcript source reference news "
    "topic issue item action step decision question lesson finding outcome theme thing part section answer response"
)
_STOCK_WORDS = frozenset(map(stem, _STOCK.split()))
_ASSENT = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|al(?:l )?right|got it|no problem|(?:good|great) "
    r"question|you're welcome|(?:i'd be |i would be |i'm )?(?:happy|glad) to help|thanks? (?:you )?for (?:sharing|"
    r"providing|asking)(?: (?:the|this) \w+)?)"
)
_LENGTH = re.compile(r"(?:\d+|one|two|three|four|five)[ -](?:word|sentence|paragraph|bullet|key|main|line)s?\b")
_ANNOUNCEMENT = re.compile(
    rf"(?:{_ASSENT}[,!—– -]+)?(?:based on [\w ]{{1,40}}, |as requested, )?"
    r"(?:this is (?:an?|the|my)(?: \w+)? summary"
    rf"|(?:here|below|the following|what follows)(?: is| are|'s)(?: [\w,'-]+){{0,6}}? {_DIGEST}"
    r"|(?:i|let me)(?:'ve|'ll|'d| have| will| can| would)?(?: be (?:happy|glad) to| help you)? (?:summari[sz]ed?|"
    rf"condensed?|(?:provided?|prepared?|give you)(?: [\w-]+){{0,3}} {_DIGEST})"
    rf"|here(?: is|'s) what (?:the \w+ (?:says|is about|covers)|happened|you need to know)|here you (?:go|are))\b(.*)"
)
_ASIDE = re.compile(r"\b(?:that |as )?you(?:'ve| have)? \w+|\b(?:provided|given|attached|requested)\b")
_COURTESY = re.compile(
    rf"(?:{_ASSENT}[,!. ]*)+|\(?(?:word count:? \d+(?: words)?|\d+ words)\)?\.?|[:\s]*<?https?://\S+"
    r"|(?:please |just )?(?:let me know|feel free to (?:ask|let me|reach)|(?:i )?hope (?:this|that|it)(?: \w+)? "
    r"(?:helps|is (?:help|use)ful|meets)|(?:would you like|do you want|want|shall) (?:me|i)\b|would you like|is there "
    r"anything else|i can (?:also )?(?:expand|shorten|provide|make (?:it|this))"
    r"|if you(?:'d| would)? (?:like|need|want|have)\b[^,]*, (?:please |just )?(?:let me|feel free|i can|i'm|ask))"
    r"(?:(?!, (?:and|but) |because)[^;:\d])*"
)
_REFUSAL = re.compile(
    r"\bas an ai\b|\bi(?: (?:cannot|can't|can not|couldn't|could not|won't|will not|must decline to)"
    r"|(?:'m| am| was) (?:unable|not able) to) (?:be able to )?(?:\w+ly )?(?:summari[sz]e|answer|assist|comply|fulfil+"
    r"|help (?:you )?with|(?:provide|write|create|generate|produce|give|access|read|open|process|see|find) "
    rf"(?:\w+ ){{0,3}}(?:{_DIGEST}|{_SOURCE}|answer|file|link|request))\b"
    r"|^(?:i'm sorry|i am sorry|sorry|i apologi[sz]e|unfortunately),? (?:but )?i\b"
    rf"|^i (?:do not|don't) (?:have (?:enough|access)|see (?:a|an|any|the) {_SOURCE})"
    r"|(?:n't|\b(?:not|no|insufficient|too (?:little|short)))\b.{0,60}\b(?:to summari[sz]e|an? (?:\w+ )?summary)"
    r"\W*$|^(?:unable to|cannot) (?:answer|summari[sz]e)|^(?:n/a|none|null|no summary(?: is)?(?: available)?)\W*$"
    rf"|^no {_SOURCE} (?:was|has been) (?:provided|given)\W*$|^please (?:provide|paste|share) the (?:\w+ )?{_SOURCE}"
)
_ATTRIBUTION = re.compile(
    rf"(?:(?:according to|based on) (?:the|this) (?:\w+ )?{_SOURCE},"
    rf"|(?:the|this) {_SOURCE} (?:also )?(?:states|says|mentions|notes|reports|explains|highlights|indicates) that"
    r"|in (?:summary|short|conclusion|brief),|to (?:summari[sz]e|sum up),) +",
    re.IGNORECASE,
)
_QUANTITY = re.compile(r"[$€£¥]\s?\d|\d\s?%|(?<![\w.,-])(?!(?:19|20)\d\d\b)\d[\d,]* (\w+)")
_QUESTION = re.compile(r"(?:what|why|how|who|when|where)\b|.*\?$", re.IGNORECASE)
_FINITE = {"VBZ", "VBD", "VBP", "MD"}


def is_refusal(sentence: str) -> bool:
    return bool(_REFUSAL.search(_folded(sentence)))


def is_chatter(sentence: str) -> bool:
    """Whether it only greets, announces the summary, or offers more."""
    folded = _folded(sentence)
    if found := _ANNOUNCEMENT.match(_LENGTH.sub("short", folded)):
        rest = _ASIDE.sub("", found[1]).rstrip(".!:").strip()
        return ":" not in rest and not (rest and states_fact(f"talk {rest}", strictly=True))
    return bool(_COURTESY.fullmatch(folded))


def opening_frame(sentence: str) -> int:
    """The length of an opening such as "Here is a summary: " or "The article says that "."""
    head, colon, rest = sentence.partition(": ")
    start = len(sentence) - len(rest.lstrip()) if colon and (is_stock(head) or is_chatter(head)) else 0
    found = _ATTRIBUTION.match(sentence, start)
    return found.end() if found else start


def is_stock(title: str) -> bool:
    """Whether it could stand over any summary, as "Key points" could."""
    return all(stem(word) in _STOCK_WORDS for word in words(_LENGTH.sub("", title.lower())))


def states_fact(title: str, strictly: bool = False) -> bool:
    """As "Mayor resigns" and "Sales up 8%" do, and "Market reaction" does not. `strictly` wants a finite verb."""
    if is_stock(title) or _QUESTION.match(title):
        return False
    if any(not (found[1] and is_stock(found[1])) for found in _QUANTITY.finditer(title)):
        return True
    tagged = _tagged(title.rstrip(":.").capitalize() + ".")
    verbs = _FINITE if strictly else _FINITE | {"VBN", "TO", "RP"}
    verb = max((n for n, (_, tag, _) in enumerate(tagged) if tag in verbs), default=0)
    return tagged[0][0] == "No" or not is_stock(" ".join(word for word, _, _ in tagged[:verb]))


def is_clause(text: str) -> bool:
    """Whether it has a subject and a verb of its own, and so stands without its heading."""
    tagged = _tagged(text)
    return any(tag in _FINITE for _, tag, _ in tagged) and any(role.startswith("nsubj") for _, _, role in tagged)


def names_person(label: str) -> bool:
    return any(name.label_ == "PERSON" for name in load_spacy_model()(label).ents)


@lru_cache(maxsize=4096)
def _tagged(text: str) -> list[tuple[str, str, str]]:
    return [(token.text, token.tag_, token.dep_) for token in load_spacy_model()(text, disable=["ner"])]


def _folded(sentence: str) -> str:
    return " ".join(sentence.lower().replace("’", "'").split())
