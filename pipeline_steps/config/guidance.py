"""The config's `entities` and `qa` sections."""

from typing import Literal

from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.questions import AnswerModel, QuestionModel


@section
class EntitySettings:
    spacy_model: str = setting("en_core_web_sm", "A spaCy pipeline with a parser and named entities, or its folder.")
    refine: bool = setting(
        True, 'Merge an abbreviation with its full name, and leave out phrases such as "a lot of" and "this paper".'
    )


@section
class QaSettings:
    mode: Literal["on_demand", "pool"] = setting(
        "on_demand",
        "`on_demand` asks until enough pairs pass; `pool` asks about every candidate. Both select alike.",
    )
    pairs: int = setting(8, "Pairs selected per document: the paper's k.", ge=1)
    echo_questions: bool = setting(
        True,
        "Ask for a noun phrase, or a name whose generated question fails, with a question word in its own sentence.",
    )
    question_sentences: int = setting(1, "Sentences around an answer that its question is made from.", ge=1)
    passage_sentences: int = setting(3, "Sentences around an answer that it must be found in again.", ge=1)
    min_fluency: float = setting(
        0.55, "The generator's least probability of a question, as a geometric mean over its tokens.", ge=0, le=1
    )
    min_answerability: float = setting(
        0.5, "The answerer's least belief that the passage answers a question.", ge=0, le=1
    )
    generator: QuestionModel = setting(QuestionModel(), "Asks the questions.")
    answerer: AnswerModel = setting(AnswerModel(), "Checks them.")


@section
class SplitFiles:
    train: str | None = setting(None, "For the training documents.", min_length=1)
    validation: str | None = setting(None, "For the validation documents.", min_length=1)
    test: str | None = setting(None, "For the test documents.", min_length=1)


@section
class SuppliedSettings:
    entities: SplitFiles = setting(SplitFiles(), "Tables with the columns `id` and `entity`.")
    qa_pairs: SplitFiles = setting(SplitFiles(), "Tables with the columns `id`, `question` and `answer`.")
