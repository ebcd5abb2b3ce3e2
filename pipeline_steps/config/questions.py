"""The models that ask and answer questions."""

from string import Formatter

from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.precision import PRECISION_HELP, Precision


def _check_prompt(prompt: str, needed: set[str]) -> None:
    found = {name for _, name, _, _ in Formatter().parse(prompt) if name is not None}
    if found != needed:
        wanted = " and ".join(f"{{{name}}}" for name in sorted(needed))
        raise ValueError(f"the prompt must hold {wanted} and no other braces, but it is {prompt!r}.")


@section
class QuestionModel:
    model: str = setting("google/flan-t5-base", "A sequence-to-sequence or chat model that asks questions.")
    prompt: str = setting(
        '{context}\n\nAsk a question about this passage whose answer is "{answer}".',
        "Its input, with `{context}` and `{answer}`.",
    )
    beams: int = setting(2, "Beam width.", ge=1, le=64)
    max_length: int = setting(32, "Most tokens in a question, the start token included.", ge=3)
    precision: Precision = setting("auto", PRECISION_HELP)

    def __post_init__(self) -> None:
        _check_prompt(self.prompt, {"context", "answer"})


@section
class AnswerModel:
    model: str = setting(
        "deepset/tinyroberta-squad2",
        "An extractive QA model, or a T5, BART or PEGASUS model that writes answers.",
    )
    prompt: str = setting(
        "{context}\n\nAnswer from this passage: {question}",
        "A generative model's input, with `{context}` and `{question}`.",
    )
    max_length: int = setting(20, "Most tokens in an answer.", ge=3)
    unanswerable: str = setting("unanswerable", "What a generative model writes when there is no answer.")
    precision: Precision = setting("auto", PRECISION_HELP)

    def __post_init__(self) -> None:
        _check_prompt(self.prompt, {"context", "question"})
