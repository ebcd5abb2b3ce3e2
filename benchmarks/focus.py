"""How often a summary mentions a name from its article's second half, with that name as the focus and without one.

The name is of a person, a body or a place, and is one that the first half lacks if there is any.
"""

import argparse
import random
import re
from pathlib import Path
from statistics import fmean

from benchmarks.timing import show, timed
from faithsum import Summarizer, check_all
from pipeline_steps.hardware import tune_process
from pipeline_steps.summarizing.focus import Focus
from pipeline_steps.tables import read_rows
from pipeline_steps.text.spacy_models import load_spacy_model


def mentions(text: str, name: str) -> bool:
    """By its last word, as news names a person."""
    return bool(re.search(rf"\b{re.escape(name.split()[-1])}\b", text))


def late_name(document: str) -> str | None:
    half = len(document) // 2
    found = (one.text for one in load_spacy_model()(document[half:]).ents if one.label_ in ("PERSON", "ORG", "GPE"))
    names = sorted({name for name in found if re.fullmatch(r"[A-Z][a-z]{2,}( [A-Z][a-z]{2,})*", name)})
    new = [name for name in names if not mentions(document[:half], name)]
    return random.Random(document).choice(new or names) if names else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run of any_model.yaml, whose `bart_faithful` has no focus")
    run = parser.parse_args().run
    tune_process()
    rows = zip(read_rows(run / "documents" / "test"), read_rows(run / "summaries" / "bart_faithful"), strict=True)
    cases = [(one["document"], name, other["summary"]) for one, other in rows if (name := late_name(one["document"]))]
    documents, names, unfocused = zip(*cases, strict=True)
    summarizer = Summarizer(precision="fast")

    def focused(document: str, name: str) -> str:
        summarizer._writer.focus_on(Focus(name))  # loading the model for each name would take most of the time
        return summarizer(document)

    seconds, written = timed(lambda: list(map(focused, documents, names)))
    show("", "articles", "% that mention the name", "nli", "words")
    for title, summaries in {"without a focus": unfocused, "with": written}.items():
        checked = check_all(zip(documents, summaries, strict=True), precision="fast")
        share, nli = 100 * fmean(map(mentions, summaries, names)), 100 * fmean(one.score for one in checked)
        show(title, len(cases), share, nli, fmean(len(summary.split()) for summary in summaries))
    quotes = (Focus(name).quote(document) for document, name in zip(documents, names, strict=True))
    show("that end on the document's own sentence about the name", sum(map(str.endswith, written, quotes)))
    show("seconds an article", seconds / len(cases))


if __name__ == "__main__":
    main()
