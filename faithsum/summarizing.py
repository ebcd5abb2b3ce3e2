"""Summarizing text, from Python."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from faithsum.texts import as_text
from pipeline_steps.batching import chunks_by_size
from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT, DecodingSettings
from pipeline_steps.config.precision import Precision
from pipeline_steps.config.validation import validate
from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.tables import RECORD
from pipeline_steps.text.language import require_english
from pipeline_steps.text.spacy_models import DEFAULT_MODEL, load_spacy_model

_CHARACTERS_PER_DOCUMENT = 4000  # of a news article; a block holds fewer long documents


@dataclass(frozen=True)
class Summary:
    text: str  # one sentence a line
    extracted: list[str] | None = None  # the sentences that a unified model picked
    note: str | None = None  # that the document does not mention the focus

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.note, self.text]))


class Summarizer:
    """A sequence-to-sequence or chat model, by hub name or folder, or a model folder from a run.

    With `faithful`, it writes no sentence that `check` would reject. `focus` is a question, a name or a topic, and
    `sentences` the most that a summary may have. A `prompt` holds `{document}`. Lengths count tokens; unset options
    are the model's own. Bad input raises `UserError`, and so does text that is not in English, unless `any_language`.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_CHECKPOINT,
        *,
        faithful: bool = True,
        focus: str | None = None,
        sentences: int | None = None,
        prompt: str | None = None,
        beams: int | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        length_penalty: float | None = None,
        no_repeat_ngram: int | None = None,
        precision: Precision = "auto",
        any_language: bool = False,
    ) -> None:
        options = {"faithful": faithful, "beams": beams, "min_length": min_length, "max_length": max_length}
        options |= {"length_penalty": length_penalty, "no_repeat_ngram": no_repeat_ngram}  # type: ignore[dict-item]
        self.settings = validate(DecodingSettings, {**options, "precision": precision}, "Options")
        if sentences is not None and (not isinstance(sentences, int) or sentences < 1):
            raise UserError(f"sentences is {sentences!r}. Give a whole number, at least 1.")
        self.sentences, self.focus = sentences, focus
        from faithsum.guest import as_guest
        from pipeline_steps.summarizing.focus import Focus
        from pipeline_steps.systems.kinds import kind_of_model

        wanted = None if focus is None else Focus(as_text(focus, "The focus"))
        self._english_only = not any_language and reads_english(model)
        with as_guest():
            self._writer = kind_of_model(str(model)).load(
                str(model), self.settings, **{"prompt": prompt} if prompt else {}
            )
        self._writer.insists_on_min_length = min_length is not None
        if sentences:
            self._writer.aim_at(sentences)
        if wanted:
            self._writer.focus_on(wanted)

    def summarize(self, document: str) -> str:
        """The summary, one sentence a line. A long document is read to its end."""
        return str(next(self.summarize_all([document])))

    __call__ = summarize

    def summarize_all(self, documents: Iterable[str]) -> Iterator[Summary]:
        """Summaries in the documents' order, made in batches: much quicker than one by one."""
        from faithsum.guest import as_guest
        from pipeline_steps.summarizing.whole_documents import summarize_whole

        if isinstance(documents, str):
            raise UserError("summarize_all takes a list of documents. For one, call summarize.")
        enough = self._writer.block_size * _CHARACTERS_PER_DOCUMENT
        texts = _texts(documents, self._english_only)
        for block in chunks_by_size(texts, lambda text: max(len(text), _CHARACTERS_PER_DOCUMENT), enough):
            with as_guest():
                results = summarize_whole(self._writer, block, self.settings.max_length is not None, self.sentences)
            yield from (Summary(result["summary"], result["extracted"], result["note"]) for result in results)


def reads_english(model: str | Path) -> bool:
    """Taken to be so, unless a run's model records a spaCy pipeline for another language."""
    if not Path(model, RECORD).is_file():
        return True
    settings = json.loads((locate(str(model)) / RECORD).read_bytes())["settings"]
    pipeline = (settings.get("entity_settings") or {}).get("spacy_model", DEFAULT_MODEL)
    return pipeline == DEFAULT_MODEL or load_spacy_model(pipeline).lang == "en"


def _texts(documents: Iterable[str], english_only: bool) -> Iterator[str]:
    for number, document in enumerate(documents, 1):
        if not (text := as_text(document, f"Document {number}")).strip():
            raise UserError(f"Document {number} is empty. Give its text.")
        if english_only:
            require_english(text, f"Document {number}")
        yield text
