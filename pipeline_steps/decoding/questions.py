"""Asking questions about a text, and answering them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForQuestionAnswering
from transformers.utils.logging import disable_progress_bar

from pipeline_steps.batching import map_by_length
from pipeline_steps.config.questions import AnswerModel, QuestionModel
from pipeline_steps.decoding.inference import for_inference, tokens_per_pass
from pipeline_steps.decoding.prompted import PromptedModel, PromptedStockModel
from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.models.configs import read_config, suits_own_decoder
from pipeline_steps.models.tokenization import load_tokenizer

WINDOW_TOKENS, WINDOW_OVERLAP, QUESTION_TOKENS = 384, 96, 96


class Answer(NamedTuple):
    text: str
    answerability: float  # the model's belief, from 0 to 1, that the context holds an answer


class Question(NamedTuple):
    text: str
    fluency: float  # its probability under the generator, as a geometric mean over its tokens


class QuestionGenerator:
    def __init__(self, settings: QuestionModel) -> None:
        kind = PromptedModel if suits_own_decoder(settings.model) else PromptedStockModel
        self.model = kind(settings.model, settings.prompt, settings.beams, settings.max_length, settings.precision)

    def ask(self, answers: Sequence[str], contexts: Sequence[str]) -> list[Question]:
        fields = [{"answer": answer, "context": context} for answer, context in zip(answers, contexts, strict=True)]
        return [Question(written.text, written.mean_probability) for written in self.model.complete(fields)]


class GenerativeAnswerer:
    def __init__(self, settings: AnswerModel) -> None:
        self.model = PromptedModel(settings.model, settings.prompt, 1, settings.max_length, settings.precision)
        self.refusal = self.model.tokenizer(settings.unanswerable, add_special_tokens=False).input_ids[0]

    def answer(self, questions: Sequence[str], contexts: Sequence[str]) -> list[Answer]:
        fields = [{"question": q, "context": context} for q, context in zip(questions, contexts, strict=True)]
        return [
            Answer(completion.text, 1 - completion.watched_probability)
            for completion in self.model.complete(fields, self.refusal)
        ]


class _Window(NamedTuple):
    owner: int
    context: str
    encoding: Any  # a tokenizers.Encoding of the question and part of the context


class ExtractiveAnswerer:
    """Picks the best span. A long context is read in overlapping windows."""

    def __init__(self, settings: AnswerModel) -> None:
        disable_progress_bar()
        self.model = for_inference(
            AutoModelForQuestionAnswering.from_pretrained(locate(settings.model)), settings.precision
        )
        self.tokenizer = load_tokenizer(settings.model)
        self.max_length = settings.max_length
        # Encoding trims the spaces off RoBERTa's offsets. Joining two encodings would trim a letter too.
        self.joiner = load_tokenizer(settings.model).backend_tokenizer
        if hasattr(self.joiner.post_processor, "trim_offsets"):
            self.joiner.post_processor.trim_offsets = False

    @torch.inference_mode()
    def answer(self, questions: Sequence[str], contexts: Sequence[str]) -> list[Answer]:
        windows = [
            _Window(index, context, encoding)
            for index, (question, context) in enumerate(zip(questions, contexts, strict=True))
            for encoding in self._encode(question, context)
        ]
        budget = tokens_per_pass(self.model.device)
        spans = map_by_length(self._best_spans, windows, lambda window: len(window.encoding), budget)
        best: dict[int, tuple[float, Answer]] = {}
        for window, span in zip(windows, spans, strict=True):
            best[window.owner] = max(best.get(window.owner, span), span)
        return [answer for _, answer in best.values()]

    def _encode(self, question: str, context: str) -> list[Any]:
        first, second = self.tokenizer([question, context], add_special_tokens=False).encodings
        first.truncate(QUESTION_TOKENS)
        second.truncate(WINDOW_TOKENS - len(first) - self.tokenizer.num_special_tokens_to_add(True), WINDOW_OVERLAP)
        return [self.joiner.post_process(first, part) for part in [second, *second.overflowing]]

    def _best_spans(self, windows: list[_Window]) -> Iterable[tuple[float, Answer]]:
        def padded(rows: Iterable[list[int]], value: int = 0) -> torch.Tensor:
            tensors = [torch.tensor(row) for row in rows]
            return torch.nn.utils.rnn.pad_sequence(tensors, True, value).to(self.model.device)

        encodings = [window.encoding for window in windows]
        inputs = {
            "input_ids": padded((e.ids for e in encodings), self.tokenizer.pad_token_id),
            "attention_mask": padded(e.attention_mask for e in encodings),
        }
        if getattr(self.model.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = padded(e.type_ids for e in encodings)
        outputs = self.model(**inputs)
        in_context = padded([int(part == 1) for part in e.sequence_ids] for e in encodings).bool()
        starts, ends = outputs.start_logits.float(), outputs.end_logits.float()
        allowed = (in_context[:, :, None] & in_context[:, None]).triu().tril(self.max_length - 1)
        scores, places = (starts[:, :, None] + ends[:, None]).masked_fill(~allowed, -torch.inf).flatten(1).max(1)
        # These models point at the first token to say that there is no answer.
        beliefs = (scores - starts[:, 0] - ends[:, 0]).sigmoid()
        for window, score, place, belief in zip(
            windows, scores.tolist(), places.tolist(), beliefs.tolist(), strict=True
        ):
            first, last = (window.encoding.offsets[token] for token in divmod(place, starts.shape[1]))
            yield score, Answer(window.context[first[0] : last[1]].strip(), belief)


Answerer = GenerativeAnswerer | ExtractiveAnswerer


def load_answerer(settings: AnswerModel) -> Answerer:
    config = read_config(settings.model)
    if any(name.endswith("ForQuestionAnswering") for name in config.architectures or []):
        return ExtractiveAnswerer(settings)
    if config.is_encoder_decoder:
        return GenerativeAnswerer(settings)
    raise UserError(f'"{settings.model}" cannot answer questions. Name a model trained on SQuAD, or a T5.')
