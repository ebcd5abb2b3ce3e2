import pytest

from pipeline_steps.config.questions import AnswerModel
from pipeline_steps.decoding.prompted import MAX_PROMPT_TOKENS, PromptedModel
from pipeline_steps.decoding.questions import load_answerer


def test_a_separator_in_the_prompt_is_one_and_in_the_text_is_not(tiny_checkpoints):
    model = PromptedModel(tiny_checkpoints["t5"], "sv1 </s> {answer} </s> {context}", 1, 8, "fp32")
    assert model.encode({"answer": "a </s> b", "context": "c </s>"}).count(model.tokenizer.eos_token_id) == 3


def test_a_long_context_loses_its_end_and_the_instruction_stays(tiny_checkpoints):
    model = PromptedModel(tiny_checkpoints["t5"], "{context} Ask about {answer}", 1, 8, "fp32")
    tokens = model.encode({"answer": "the town", "context": "the " * 2000})
    assert len(tokens) == MAX_PROMPT_TOKENS
    assert model.tokenizer.decode(tokens, True).endswith("Ask about the town")


@pytest.mark.parametrize(
    "model", [AnswerModel().model, "distilbert/distilbert-base-cased-distilled-squad", "google/flan-t5-base"]
)
def test_extractive_and_generative_models_answer(model):
    context = "Ada Byrne opened the bakery in 1998. It stands in Cork."
    answers = load_answerer(AnswerModel(model=model)).answer(["When did it open?", "Who opened it?"], [context] * 2)
    assert [answer.text for answer in answers] == ["1998", "Ada Byrne"]


def test_an_extractive_model_reads_to_the_end():
    context = "The sky was grey that day. " * 150 + "Ada Byrne opened the bakery in 1998."
    assert load_answerer(AnswerModel()).answer(["Who opened the bakery?"], [context])[0].text == "Ada Byrne"
