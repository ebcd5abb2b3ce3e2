"""The config's `scoring` section."""

from typing import Literal

from pipeline_steps.config.fields import section, setting
from pipeline_steps.config.precision import PRECISION_HELP, Precision
from pipeline_steps.config.questions import AnswerModel, QuestionModel

SentenceMode = Literal["auto", "lines"]

# For instruction-tuned models. The context comes last, since the `questeval` package cuts a prompt's end.
_INSTRUCTED_QUESTION = "Answer: {answer}\nWrite a question with this answer about the following article: {context}"
_INSTRUCTED_ANSWER = '{question} (If the question is unanswerable, say "unanswerable") Passage: {context}'


@section
class BertScoreSettings:
    model: str = setting("FacebookAI/roberta-large", "The encoder whose vectors are compared.")
    layer: int = setting(17, "The layer that gives the vectors.", ge=1)
    leading_space: bool = setting(
        False, "Put a space before each text, as `bert-score` does under transformers 4 but not under 5."
    )


@section
class FactCCSettings:
    model: str = setting("manueldeprada/FactCC", "A classifier of (document, sentence) pairs.")
    consistent_label: str | None = setting(
        None, "The checkpoint's label for a consistent sentence. Usual names are found without it."
    )


@section
class QuestEvalSettings:
    question_model: str = setting("ThomasNLG/t5-qg_squad1-en", "Writes a question for an answer.")
    question_prompt: str | None = setting(None, "With `{answer}` and `{context}`. Default: the model's own.")
    answer_model: str = setting("ThomasNLG/t5-qa_squad2neg-en", "Answers a question from a text.")
    answer_prompt: str | None = setting(None, "With `{question}` and `{context}`. Default: the model's own.")
    weighter: str | None = setting(
        None, "Weighs the document's questions by importance, such as `ThomasNLG/t5-weighter_cnndm-en`."
    )
    answer_sentences: int = setting(5, "Questions are asked about this many leading sentences.", ge=1)
    spacy_model: str = setting("en_core_web_sm", "The spaCy pipeline that finds the answers to ask about.")
    similarity: BertScoreSettings = setting(
        BertScoreSettings(model="google-bert/bert-base-multilingual-cased", layer=9),
        "Compares answers in `questeval_arithmetic` and `questeval_package`.",
    )

    def __post_init__(self) -> None:
        self.asking(), self.answering()  # these check the prompts

    def asking(self, max_length: int = 32, precision: Precision = "auto") -> QuestionModel:
        default_prompt = "sv1 </s> {answer} </s> {context}" if "t5-qg" in self.question_model else _INSTRUCTED_QUESTION
        prompt = self.question_prompt or default_prompt
        return QuestionModel(
            model=self.question_model, prompt=prompt, beams=1, max_length=max_length, precision=precision
        )

    def answering(self, precision: Precision = "auto") -> AnswerModel:
        default_prompt = "{question} </s> {context}" if "t5-qa" in self.answer_model else _INSTRUCTED_ANSWER
        return AnswerModel(model=self.answer_model, prompt=self.answer_prompt or default_prompt, precision=precision)


@section
class NliSettings:
    model: str = setting(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "An entailment classifier. The score's weights were fitted to the default.",
    )


@section
class ScoringSettings:
    baseline: str | None = setting(
        None, "The system that the others are tested against. Default: `baseline` if it ran, else the first."
    )
    resamples: int = setting(1000, "Bootstrap resamples for each interval.", ge=100, le=100_000)
    confidence: float = setting(0.95, "The intervals' coverage.", gt=0, lt=1)
    sentences: SentenceMode = setting(
        "auto", "`auto` splits a summary that has no line breaks; `lines` takes each line as one sentence."
    )
    precision: Precision = setting("auto", PRECISION_HELP)
    bertscore: BertScoreSettings = setting(BertScoreSettings(), "BERTScore.")
    factcc: FactCCSettings = setting(FactCCSettings(), "FactCC.")
    questeval: QuestEvalSettings = setting(QuestEvalSettings(), "QuestEval, in all three forms.")
    nli: NliSettings = setting(NliSettings(), "The `nli` score.")
