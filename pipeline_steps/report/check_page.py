"""A checked summary as one self-contained page."""

from pathlib import Path

from jinja2 import Template

from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.files import atomically
from pipeline_steps.report.check_wording import headline, marked_parts


def write_page(path: Path, document: str, checked: CheckedSummary) -> None:
    template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    page = template.render(
        headline=headline(checked),
        sentences=checked.sentences,
        marked_parts=marked_parts,
        passages=_passages(document, checked),
    )
    with atomically(path) as draft:
        draft.write_text(page, "utf-8")


def _passages(document: str, checked: CheckedSummary) -> list[tuple[str, int | None]]:
    """The whole document in pieces. A piece that is evidence has its offset, by which the page finds it."""
    passages: list[tuple[str, int | None]] = []
    done = 0
    for start, end in sorted({(e.start, e.end) for sentence in checked.sentences for e in sentence.evidence}):
        passages += [(document[done:start], None), (document[start:end], start)]
        done = end
    return [*passages, (document[done:], None)]
