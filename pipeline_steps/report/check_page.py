"""A checked summary as one self-contained page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from jinja2 import Template

from pipeline_steps.checking.verdicts import THRESHOLD, CheckedSummary
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.files import atomically
from pipeline_steps.report.check_wording import WORDING, headline, marked_parts, shown_score


def write_page(path: Path, sources: Sequence[tuple[str, str]], checked: CheckedSummary) -> None:
    """`sources` holds each one's name and text."""
    template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    page = template.render(
        headline=headline(checked),
        checked=checked,
        model=checked.stand_in or NliSettings.model,
        threshold=THRESHOLD,
        wording=WORDING,
        marked_parts=marked_parts,
        shown_score=shown_score,
        names=_short([name for name, _ in sources]),
        passages=[list(_passages(text, number, checked)) for number, (_, text) in enumerate(sources)],
    )
    with atomically(path) as draft:
        draft.write_text(page, "utf-8")


def _short(paths: list[str]) -> list[str]:
    """Folders are shown only where they tell two sources apart."""
    names = [Path(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths


def _passages(text: str, source: int, checked: CheckedSummary) -> Iterator[tuple[int, str]]:
    """A whole source, cut wherever evidence starts or ends, since two pieces may overlap. Each has its offset."""
    evidence = [piece for sentence in checked.sentences for piece in sentence.evidence if piece.source == source]
    cuts = {0, len(text), *(piece.start for piece in evidence), *(piece.end for piece in evidence)}
    return ((start, text[start:end]) for start, end in pairwise(sorted(cuts)))
