"""What the terminal and the page both say about a checked summary."""

from collections.abc import Iterator

from pipeline_steps.checking.verdicts import CheckedSummary, Verdict
from pipeline_steps.text.words import counted


def headline(checked: CheckedSummary) -> str:
    total = len(checked.sentences)
    good = sum(sentence.supported for sentence in checked.sentences)
    label = f" Judged by a stand-in model ({checked.stand_in})." if checked.stand_in else ""
    return f"{good} of {counted(total, 'sentence')} supported.{label}"


def marked_parts(sentence: Verdict) -> Iterator[tuple[str, bool]]:
    """The sentence in pieces, each with whether it is an unsupported name or number."""
    done = 0
    for mention in sentence.unsupported:
        start, end = (max(offset - sentence.start, done) for offset in (mention.start, mention.end))
        yield sentence.text[done:start], False
        yield sentence.text[start:end], True
        done = end
    yield sentence.text[done:], False
