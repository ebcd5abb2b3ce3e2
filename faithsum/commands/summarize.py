"""`faithsum summarize`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pipeline_steps.config.decoding import DEFAULT_CHECKPOINT
from pipeline_steps.config.precision import PRECISION_HELP, Precision
from pipeline_steps.errors import UserError
from pipeline_steps.text.language import ANY_LANGUAGE_HELP


def summarize(
    inputs: Annotated[
        list[str] | None,
        Argument(help="Documents, tables, folders or globs. `-`, or none, is standard input."),
    ] = None,
    model: Annotated[
        str, Option(help="A sequence-to-sequence or chat model, or a model folder from a run.")
    ] = DEFAULT_CHECKPOINT,
    faithful: Annotated[bool, Option(help="Write no sentence that `check` would reject.")] = True,
    focus: Annotated[str | None, Option(help="A question, a name or a topic to write about.")] = None,
    sentences: Annotated[int | None, Option(help="The most sentences, for a long document as a whole too.")] = None,
    prompt: Annotated[str | None, Option(help="What the model is told, with {document} where the text goes.")] = None,
    beams: Annotated[int | None, Option(help="Beam width. Like the next four, the model's own if unset.")] = None,
    min_length: Annotated[int | None, Option(help="Fewest tokens.")] = None,
    max_length: Annotated[int | None, Option(help="Most tokens, for a long document as a whole too.")] = None,
    length_penalty: Annotated[float | None, Option(help="Higher favours longer summaries.")] = None,
    no_repeat_ngram: Annotated[int | None, Option(help="No n-gram of this size repeats.")] = None,
    precision: Annotated[Precision, Option(help=PRECISION_HELP)] = "auto",
    any_language: Annotated[bool, Option("--any-language", help=ANY_LANGUAGE_HELP)] = False,
    output: Annotated[Path | None, Option(help="Write a .parquet, .jsonl or .csv file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Summarize your own text. No reference is needed."""
    from faithsum import summary_files as files
    from faithsum.row_files import check_output, spooled
    from faithsum.summarizing import Summarizer, reads_english

    if not inputs and sys.stdin.isatty():
        raise UserError("There is nothing to summarize. Name a file, or pipe text in.")
    inputs = inputs or ["-"]
    if output:
        check_output(output, inputs)
    with spooled(files.read_documents(inputs, not any_language and reads_english(model))) as (count, documents):
        summarizer = Summarizer(
            model,
            faithful=faithful,
            focus=focus,
            sentences=sentences,
            prompt=prompt,
            beams=beams,
            min_length=min_length,
            max_length=max_length,
            length_penalty=length_penalty,
            no_repeat_ngram=no_repeat_ngram,
            precision=precision,
            any_language=any_language,
        )
        rows = files.summary_rows(summarizer, documents, count)
        if as_json or not output:
            rows = files.printed(rows, as_json, with_ids=count > 1)
        files.write(output, rows, model, summarizer.settings)
