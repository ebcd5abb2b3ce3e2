"""The report in a real browser."""

import re
from urllib.request import urlopen

import pytest

from tests.report.made_up import ATTACK


@pytest.fixture
def page(browser, built_report):
    """Whatever a test does, the page logs nothing and asks for nothing but itself."""
    from benchmarks.browser import open_report

    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    open_report(page, built_report)
    yield page
    assert (complaints, requests) == ([], [built_report.as_uri()])
    page.close()


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_results_sort_as_numbers_and_by_name(page):
    table = "[data-name=results]"
    page.click(f"{table} >> text=ROUGE-1")
    by_score = ["fes_oracle upper bound", "fes", "baseline", "lead3", "unified"]
    assert texts(page, f"{table} tbody th") == by_score
    page.click(f"{table} >> text=ROUGE-1")
    assert texts(page, f"{table} tbody th") == by_score[::-1]
    page.click(f"{table} >> text=System")
    assert texts(page, f"{table} tbody th") == sorted(by_score)
    assert texts(page, f"{table} td:nth-child(2) .best") == ["40.00 **"]


def test_documents_are_searched_filtered_sorted_and_paged(page):
    for query, found in [("ZEBRA (str", ["doc-5"]), ("novak", ["doc-4"]), ("doc-11", ["doc-11"]), (".*", [])]:
        page.fill("#search", query)
        assert texts(page, "#list b") == found
    assert texts(page, "#count") == ["No document matches."]
    page.fill("#search", "")
    page.click("#list th >> text=lead3")
    assert texts(page, "#list b")[:3] == ["doc-11", "doc-10", "doc-9"]
    page.click("#next")
    assert texts(page, "#list b") == ["doc-3", "doc-2", "doc-1", "doc-0"]
    page.click("#list >> text=doc-0")
    assert texts(page, "#pairs li") == ["Who opened the bridge? Ana Ruiz"]
    page.check("#only-unsupported")
    assert texts(page, "#list b") == ["doc-4"]
    assert texts(page, "#summaries .unsupported") == ["Carl Novak", "90 million"]


def test_markup_in_a_document_stays_text(page):
    page.fill("#search", "<script>")
    assert ATTACK in page.inner_text("#source")
    assert ATTACK in page.inner_text("#summaries")
    assert texts(page, "#source mark") == ["<script>"]
    assert page.evaluate("[window.attacked, document.images.length]") == [None, 0]


def test_attention_shades_the_right_characters(page):
    assert texts(page, "#source .sentence") == [
        "The mayor 🙂 Ana Ruiz opened bridge 0.",
        "It cost $40 million.",
    ]
    assert texts(page, "#source .word") == ["Ana"]
    assert page.get_attribute("#source .sentence", "title") == "sentence 0.90"


def test_nothing_sticks_out_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((part) => { part.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_another_corpus_s_published_figures_are_folded_away(page):
    assert not page.is_visible(".published")
    page.click("summary >> text=Published figures")
    assert "not measured here" in page.inner_text(".published")
    assert "46.91" in page.inner_text(".published")


def test_the_results_show_p_values_and_download_from_the_page_itself(page, built_report):
    assert "p < 0.001" in page.inner_text("[data-name=results]")
    for suffix in ("csv", "tex"):
        address = page.get_attribute(f"[download='results.{suffix}']", "href")
        assert urlopen(address).read() == (built_report.parent / f"report/results.{suffix}").read_bytes()


def test_dark_mode_is_followed(page):
    def brightness():
        style = page.evaluate("[getComputedStyle(document.body)].flatMap((s) => [s.backgroundColor, s.color])")
        return [int(re.search(r"\d+", colour)[0]) > 128 for colour in style]

    assert brightness() == [True, False]
    page.emulate_media(color_scheme="dark")
    assert brightness() == [False, True]


def test_the_open_document_stays_open_when_the_score_changes(page):
    page.click("#list th >> text=lead3")
    page.click("#next")
    page.click("#list >> text=doc-2")
    page.select_option("#metric", index=1)
    assert texts(page, "#document-id") == texts(page, "#list [aria-current] b") == ["doc-2"]


def test_words_match_in_any_order_and_with_either_apostrophe(page):
    for query in ("looked zebra", "onerror=’window"):
        page.fill("#search", query)
        assert len(texts(page, "#list b")) == 1
    page.fill("#search", "zebra novak")
    assert not texts(page, "#list b")


def test_on_a_phone_every_link_is_in_reach_and_an_opened_document_comes_into_view(page):
    page.set_viewport_size({"width": 360, "height": 500})
    boxes = [link.bounding_box() for link in page.locator("nav a").all()]
    assert len(boxes) == 8 and all(box["x"] + box["width"] <= 360 for box in boxes)
    page.evaluate("document.getElementById('search').scrollIntoView()")
    page.click("#list >> text=doc-1")
    assert 0 <= page.locator("#document-id").bounding_box()["y"] < 200


def test_losses_are_spelled_out_percentages_marked_and_no_setting_is_null(page):
    assert "Ls is the reference summary's negative log-likelihood" in page.inner_text("#training")
    assert "Copy rate (%)" in page.inner_text("[data-name=copying]")
    assert "steps: 300\n    kept step: 200" in page.text_content("#used")
    assert "seed: 1" in page.text_content("#config") and "null" not in page.text_content("#config")
