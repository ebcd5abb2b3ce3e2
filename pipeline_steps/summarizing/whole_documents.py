"""Summaries of documents of any length."""

from itertools import chain, islice

from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import Row
from pipeline_steps.text.sentences import ends_sentence


def summarize_whole(writer: Writer, texts: list[str], condense: bool) -> list[Row]:
    """A long document gets each section's summary in turn. To `condense` is to summarize those again."""
    parts = [writer.sections(text) for text in texts]
    rows = [{"id": str(place), "document": part} for place, part in enumerate(chain.from_iterable(parts))]
    written = (_whole_sentences(result) if writer.faithful else result for result in writer.write(writer.guide(rows)))
    results = [_joined(list(islice(written, len(of_text)))) for of_text in parts]
    # Every round must shrink the text, or it would never end.
    again = [
        i
        for i, of_text in enumerate(parts)
        if condense and len(of_text) > 1 and len(results[i]["summary"]) < len(texts[i])
    ]
    if again:
        shorter = summarize_whole(writer, [results[index]["summary"].replace("\n", " ") for index in again], True)
        for index, result in zip(again, shorter, strict=True):
            results[index]["summary"] = result["summary"]
    return results


def _whole_sentences(result: Row) -> Row:
    """Half a sentence can say what the whole does not. If it is all there is, it shows that it was cut."""
    *whole, last = result["summary"].split("\n")
    if not result.get("cut_off") or not last or ends_sentence(last):
        return result
    return result | {"summary": "\n".join(whole) or f"{last}..."}


def _joined(results: list[Row]) -> Row:
    summary = results[0]["summary"]
    if len(results) > 1:
        summary = "\n".join(dict.fromkeys(line for result in results for line in result["summary"].splitlines()))
    extracted = [sentence for result in results for sentence in result.get("extracted_sentences", ())]
    return {"summary": summary, "extracted": extracted if "extracted_sentences" in results[0] else None}
