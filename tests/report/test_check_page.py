"""The page of `faithsum check` in a real browser, and the same verdicts in a terminal."""

import pytest

from pipeline_steps.checking.mentions import Mention
from pipeline_steps.checking.verdicts import THRESHOLD, CheckedSummary, Evidence, Verdict
from pipeline_steps.report.check_page import write_page
from pipeline_steps.report.check_terminal import print_verdicts
from pipeline_steps.report.check_wording import marked_parts, shown_score
from tests.report.made_up import ATTACK

FILLER = "Nothing happens here. 🙂\n" * 300
SOURCES = [
    ("some/folder/a.txt", f"{FILLER}The mill closed.\n{FILLER}"),
    (ATTACK, f"{FILLER}Tom sold it in May.{ATTACK}{FILLER}"),
]


def evidence(source, text):
    start = SOURCES[source][1].index(text)
    return Evidence(start, start + len(text), text, source)


def sentence(text, verdict, score, *pieces):
    return Verdict(0, len(text), text, score, pieces, [], verdict)


CLOSED, SOLD = evidence(0, "The mill closed."), evidence(1, "Tom sold it in May.")
CHECKED = CheckedSummary(
    [
        sentence("Key points", "no_claim", 1),
        *[sentence("The mill closed.", "supported", 0.99, CLOSED)] * 30,
        sentence("Tom kept the closed mill.", "contradicted", 0.02, SOLD, CLOSED),
        sentence("Next", "no_claim", 1),
        sentence("It was sold.", "supported", 0.99, evidence(1, "sold it")),
        sentence(ATTACK, "unsupported", 0.1),
    ]
)
IS_IN_VIEW = """element => {
    const box = element.getBoundingClientRect();
    return [box.top + 4, box.bottom - 4].every(y => element.contains(document.elementFromPoint(box.left + 8, y)));
}"""


@pytest.fixture(params=[(1200, 700), (360, 640)], ids=["wide", "narrow"])
def page(browser, tmp_path, request):
    write_page(tmp_path / "page.html", SOURCES, CHECKED)
    page, errors = browser.new_page(viewport=dict(zip(("width", "height"), request.param, strict=True))), []
    page.on("pageerror", errors.append)
    page.goto((tmp_path / "page.html").as_uri())
    yield page
    assert not errors
    page.close()


def in_view(page):
    """The chosen sentence and the evidence that is followed, each of which must be on the screen."""
    assert page.eval_on_selector(".chosen", IS_IN_VIEW)
    assert not page.locator(".current").count() or page.eval_on_selector(".current", IS_IN_VIEW)
    return page.inner_text(".chosen [dir]"), "".join(page.locator(".current").all_text_contents())


def test_the_page_opens_at_the_first_failure_and_leads_to_each_piece_of_evidence(page):
    assert f"needs {THRESHOLD:.2f}" in page.inner_text("header")
    assert page.locator(".text").all_text_contents() == [text for _, text in SOURCES]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert in_view(page) == ("Tom kept the closed mill.", SOLD.text)
    page.click(".chosen >> text='2 · a.txt'")
    assert in_view(page) == ("Tom kept the closed mill.", CLOSED.text)
    page.keyboard.press("ArrowRight")
    assert in_view(page) == ("Tom kept the closed mill.", SOLD.text)
    page.keyboard.press("ArrowDown")
    assert in_view(page) == ("It was sold.", "sold it")
    for key in ("Tab", "Tab", "Enter", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    assert in_view(page) == (ATTACK, "")


def test_the_terminal_names_all_four_verdicts(capsys):
    print_verdicts(CHECKED, ["a.txt", "b.txt"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"no claim Key points", "supported 0.99 It was sold.", "source says b.txt: Tom sold it in May."} < {*lines}
    assert "CONTRADICTED 0.02 Tom kept the closed mill." in lines
    assert any(line.startswith("UNSUPPORTED 0.10") for line in lines)
    assert lines[-1] == "31 of 33 sentences supported, 1 contradicted."


def test_markdown_s_marks_are_not_shown_and_the_right_words_are_marked():
    text = "**Cost:** it is in *Paris* now [1]."
    start = 7 + text.index("Paris")
    marked = Verdict(7, 7 + len(text), text, 0.1, [], [Mention(start, start + 5, "Paris", "name")], "unsupported")
    assert list(marked_parts(marked)) == [("Cost: it is in ", False), ("Paris", True), (" now.", False)]


def test_a_failing_score_is_not_rounded_up_to_the_threshold():
    assert float(shown_score(THRESHOLD - 0.001)) < THRESHOLD and shown_score(0.996) == "1.00"
