import gzip
import json
import unicodedata
from itertools import islice

import pytest

from pipeline_steps.errors import UserError
from pipeline_steps.text.language import check_language, require_english

FOREIGN = {
    "German": "Die Fähre zur Insel wird ab März für sechs Wochen nicht fahren, weil die Rampe Risse hat. "
    "Die Bewohner haben sich schon mit Vorräten eingedeckt, und auch die Schule will geöffnet bleiben.",
    "Dutch": "De veerboot naar het eiland vaart vanaf maart zes weken niet, omdat er scheuren zijn "
    "gevonden. Het was voor de bewoners een verrassing, maar zij hebben al voorraden voor een maand besteld.",
    "French": "Le bac qui dessert cette île ne circulera pas pendant six semaines, car il y a des fissures "
    "dans la rampe du port. Les habitants ont déjà commandé des provisions pour tout le mois de mars.",
    "Latin letters": "Паром на остров не будет ходить шесть недель, потому что в рампе порта нашли трещины. " * 3,
}
RESULTS = "Arsenal 2 Chelsea 1. Leeds 0 Everton 0. Corner, Burnley. Foul by Tom Hale (Fulham). Goal! " * 9


@pytest.mark.parametrize("name", FOREIGN)
def test_another_language_is_named(name):
    with pytest.raises(UserError, match=f"train: the documents .*{name}.*English"):
        check_language([FOREIGN[name]], "en", "train")


@pytest.mark.parametrize(
    ("texts", "code"),
    [([RESULTS], "en"), (["Danke."], "en"), ([], "en"), ([FOREIGN["German"]], "de"), (["漢字" * 200], "zh")],
)
def test_what_is_not_plainly_foreign_passes(texts, code):
    assert check_language(texts, code, "train") is None


@pytest.mark.parametrize("corpus", ["cnndm_tokenized", "scitldr", "xsum"])
def test_real_english_passes_even_one_document_at_a_time(shared_data, corpus):
    with gzip.open(shared_data / corpus / "test.jsonl.gz", "rt", encoding="utf-8") as lines:
        for _, line in zip(range(300), lines, strict=False):
            assert check_language([json.loads(line)["document"]], "en", corpus) is None


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        *((text, name) for name, text in FOREIGN.items()),
        ("पुल बंद है।", "Latin letters"),
        ("الجسر مغلق.", "Latin letters"),
        ("橋は閉鎖された。", "Latin letters"),
        ("Harlow Foods ने Greenacre Dairy को खरीदा।", "Latin letters"),
        ("МОСТ ЗАКРЫТ НА РЕМОНТ", "Latin letters"),
        ('"Мост закрыт."', "Latin letters"),
        ("El alcalde dijo que el puente se cierra en marzo.", "Spanish"),
        ("Cầu sẽ đóng cửa từ tháng ba.", "foreign words"),
        ("Contents. " * 40 + FOREIGN["German"] * 50, "German"),
    ],
)
def test_one_foreign_text_is_refused_with_the_option_that_lifts_it(text, finding):
    for form in ("NFC", "NFD"):
        with pytest.raises(UserError, match=f"^The text is not in English.*{finding}.*--any-language"):
            require_english(unicodedata.normalize(form, text), "The text")


@pytest.mark.parametrize(
    "text",
    [
        RESULTS,
        "",
        "12.5% | 14.0%",
        "Pt c/o SOB x3d. na 138, mi r/o. metoprolol 25 mg po bid, atorvastatin 40 mg po od",
        "Diagnosis: diabetes mellitus, angina pectoris, status post appendectomy",
        "| Region | Q1 |\n|---|---|\n| São Paulo | 4.1 |\n| Zürich | 3.0 |\n| Łódź | 2.2 |",
        "ana: lol ok\nraj: brb\nana: gtg cya tmrw",
        "Men die in war; man hit",
        "Der Spiegel hired Ursula von der Leyen.",
        "Wojciech Szczęsny, Łukasz Piszczek and Nguyễn Văn Thiệu met Владимир Зеленский.",
        "Mohamed Salah (محمد صلاح حامد محروس غالي) scored.",
        "北京大学 won.",
        'Sign: "Die Fähre wird nicht fahren, weil sie kaputt ist"',
        "α = 0.05, β = 0.2, μ = 3",
    ],
)
def test_terse_english_and_foreign_names_pass(text):
    assert require_english(text, "The text") is None


@pytest.mark.parametrize("corpus", ["dialogsum", "cnndm"])
def test_real_english_passes_even_one_summary_line_at_a_time(shared_data, corpus):
    with gzip.open(shared_data / corpus / "test.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, islice(lines, 100)):
            for text in [row["document"], *row["summary"].splitlines()]:
                assert require_english(text, corpus) is None
