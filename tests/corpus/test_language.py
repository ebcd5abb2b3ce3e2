import gzip
import json

import pytest

from pipeline_steps.errors import UserError
from pipeline_steps.text.language import check_language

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
