"""Which candidate is written, with a judge whose verdicts the test sets."""

import pytest

from pipeline_steps.summarizing.support import Support
from pipeline_steps.summarizing.vetting import vet

DOCUMENT = (
    "Marguerite Okonkwo, 47, sold 5 boats to a Syrian firm in Leeds. The deal was worth $1,250. "
    "Police denied that the boats were stolen. Will the harbour close?"
)
SOLD, LOOSE = "Okonkwo sold boats to a firm.", "A woman got rid of some vessels."


def vetted(candidates, rejected=(), document=DOCUMENT):
    asked = []

    def judge(cases):
        asked.extend(case.text for case in cases)
        return [not any(word in case.text for word in rejected) for case in cases]

    [(place, text)] = vet([Support(document)], [candidates], judge)
    assert len(asked) == len(set(asked))
    return place, text, asked


def test_the_closest_candidate_wins_unless_it_invents():
    invented = "Marguerite Okonkwo, 47, sold 5 boats to a Syrian firm in London."
    assert vetted([invented, "", LOOSE, SOLD, SOLD]) == (3, SOLD, [SOLD])


def test_among_close_candidates_the_models_own_choice_stands():
    assert vetted(["Okonkwo sold 5 boats to a Syrian firm in Leeds.", "Marguerite Okonkwo, 47, sold 5 boats"])[0] == 0


@pytest.mark.parametrize(
    ("sentence", "is_read"),
    [
        ("The deal was worth $1,250.", False),
        ("Marguerite Okonkwo, 47, sold 5 boats.", False),
        ("The boats were stolen.", True),
        ("Will the harbour close.", True),
        ("Okonkwo sold 5 boats in Leeds.", True),
    ],
)
def test_only_a_copy_that_leaves_out_no_denial_is_spared_the_model(sentence, is_read):
    assert bool(vetted([sentence])[2]) == is_read


def test_a_rejected_candidate_gives_way_to_the_next():
    assert vetted([SOLD, f"{SOLD}\n{LOOSE}", LOOSE], rejected=["sold"]) == (2, LOOSE, [SOLD, LOOSE])


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (f"{SOLD}\nShe met Obama.", SOLD),
        (f"{SOLD}\nPlease share your pictures.", SOLD),
        (f"{SOLD}\nThe deal was worth $900.", f"{SOLD}\nThe deal was worth $1,250."),
        (f"{SOLD}\nOkonkwo sold 9 boats.", SOLD),
        (f"{SOLD}\nKey points:\n- Please share your pictures.", SOLD),
        ("I cannot summarize this document.", DOCUMENT[:63]),
        ("", DOCUMENT[:63]),
    ],
)
def test_a_failed_sentence_is_dropped_or_gives_way_to_the_one_that_it_nearly_says(summary, expected):
    assert vetted([summary], rejected=["share"])[1] == expected


def test_a_quoted_turn_keeps_its_speaker():
    chat = "Nora: Are you coming?\nFelix: No. The night shift starts early.\nNora: Pity.\nFelix: Sorry."
    assert vetted(["The night shift starts at 9."], document=chat)[1] == "Felix: The night shift starts early."


def test_the_english_model_does_not_judge_another_language():
    assert vetted(["закрыт мост."], ["мост"], "Старый мост закрыт с марта.")[1:] == ("закрыт мост.", [])
