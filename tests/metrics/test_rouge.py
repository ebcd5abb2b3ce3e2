import random
import subprocess

import pytest

from benchmarks.jsonl import read_jsonl
from faithsum.scoring import score
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.rouge import rouge, rouge_l, tokenize
from pipeline_steps.text.stemming import irregular_forms, official_release, stem
from tests.tiny import demo_rows

LINES = {"sentences": "lines"}


@pytest.fixture
def perl():
    if subprocess.run("perl -MXML::Parser -MDB_File -e1", shell=True, capture_output=True).returncode:
        pytest.skip("Perl with XML::Parser and DB_File is absent")


def test_equals_the_scripts_vectors_to_five_decimals(shared_data):
    vectors = read_jsonl(shared_data / "rouge_vectors.jsonl.gz")
    assert len(vectors) == 315
    for vector in vectors:
        candidate, reference = ([tokenize(s) for s in vector[k].split("\n")] for k in ("candidate", "reference"))
        expected = tuple(tuple(vector["stem"][f"rouge{kind}"][side] for side in "rpf") for kind in "12L")
        assert rouge(candidate, [reference]) == expected, vector["id"]
        assert rouge_l(candidate, reference) == expected[2], vector["id"]


@pytest.mark.parametrize(
    ("system", "published"),
    [("pointer_gen_cov", [39.53, 17.28, 36.38]), ("pointer_gen", [36.44, 15.66, 33.42])],
)
def test_gives_see_et_als_published_scores(shared_data, system, published):
    rows = read_jsonl(shared_data / "system_outputs" / "cnndm_see2017.jsonl.gz")
    scores = score([row[system] for row in rows], [row["reference"] for row in rows])
    assert [scores["rouge1"], scores["rouge2"], scores["rougeL"]] == pytest.approx(published, abs=0.01)


def test_union_of_subsequences_as_in_lins_example():
    # Lin (2004), section 3.2: the union of w1 w2 and w1 w3 w5 covers four of five words.
    candidate = [["1", "2", "6", "7", "8"], ["1", "3", "8", "9", "5"]]
    assert rouge_l(candidate, [["1", "2", "3", "4", "5"]])[:2] == (0.8, 0.4)


def test_equals_the_script_on_random_texts_with_ties_and_several_references(perl):
    draw = random.Random(0)
    words = [
        "a",
        "b",
        "c",
        "d",
        "better",
        "comics",
        "comic",
        "Agreements",
        "naïve",
        "x-ray",
        "<",
        "&",
        "3.5",
        "İs",
    ]

    def text():
        return "\n".join(" ".join(draw.choices(words, k=draw.randint(1, 14))) for _ in range(draw.randint(1, 4)))

    references = [[text() for _ in range(draw.randint(1, 3))] for _ in range(200)]
    for row in score([text() for _ in references], references, metrics="rouge,pyrouge", settings=LINES).rows:
        assert {k: v for k, v in row.items() if k[0] == "r"} == {k[2:]: v for k, v in row.items() if k[0] == "p"}


def test_stems_as_the_script_does(perl):
    draw = random.Random(0)
    words = {word for row in demo_rows("train") for word in row["document"].lower().split() if word.isalpha()}
    endings = "s ed ing ement ment ent ation ational ize ness ful ly y ll e eed ies ion al er".split()  # noqa: SIM905
    words |= {word + "".join(draw.choices(endings, k=2)) for word in sorted(words) for _ in range(5)}
    words = sorted(w for w in words if w.isascii() and len(w) > 3 and w not in irregular_forms())
    script = (official_release() / "ROUGE-1.5.5.pl").read_text("latin-1")
    program = script[script.index("\nsub stem") :] + '\ninitialise(); chomp, print stem($_), "\\n" for <STDIN>;'
    printed = subprocess.run(["perl", "-e", program], input="\n".join(words), capture_output=True, text=True)
    assert list(map(stem, words)) == printed.stdout.split()


def test_missing_perl_or_module_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match=r"needs Perl.*apt install"):
        score(["a"], ["a"], metrics="pyrouge")
    (tmp_path / "perl").write_text('#!/bin/sh\necho "Can\'t locate XML/Parser.pm in @INC" >&2; exit 2')
    (tmp_path / "perl").chmod(0o755)
    with pytest.raises(UserError, match=r"XML::Parser is missing.*apt install"):
        score(["a"], ["a"], metrics="pyrouge")


def test_text_without_line_breaks_scores_as_if_it_had_them():
    reference = "The cat sat down.\nA dog ran off."
    assert score(["A dog ran off. The cat sat down."], [reference.replace("\n", " ")])["rougeL"] == 100
    assert score(["A dog ran off. The cat sat down."], [reference.replace("\n", " ")], settings=LINES)["rougeL"] == 50


@pytest.mark.parametrize(("text", "erased"), [("猫が座った。", True), ("Кот сел в 2020", True), ("Zoë paid £5", False)])
def test_erased_scripts_get_a_message(caplog, text, erased):
    score(["fine", text], ["fine", text])
    assert ("erases text in other scripts, first met at id '2'" in caplog.text) == erased
