"""Summaries of documents of any length, on a focus and within a number of sentences."""

from collections import Counter
from itertools import chain, islice

from pipeline_steps.checking.evidence import COMMON_STEMS, stems
from pipeline_steps.summarizing.focus import Focus
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.tables import Row


def summarize_whole(writer: Writer, texts: list[str], condense: bool, sentences: int | None = None) -> list[Row]:
    """A long document gets each section's summary in turn. To `condense` is to summarize those again."""
    focus = writer.focus
    parts = [_parts(writer, text) for text in texts]
    rows = [{"id": str(place), "document": part} for place, part in enumerate(chain.from_iterable(parts))]
    written = iter(writer.write(writer.guide(rows)))
    sections = [list(islice(written, len(of_text))) for of_text in parts]
    extracts = "extracted" in dict(writer.columns)
    results = [_joined(own, extracts) for own in sections]
    # Every round must shrink the text, or it would never end.
    again = [
        i for i, text in enumerate(texts) if condense and len(parts[i]) > 1 and len(results[i]["summary"]) < len(text)
    ]
    if again:
        shorter = summarize_whole(writer, [results[index]["summary"].replace("\n", " ") for index in again], True)
        for index, result in zip(again, shorter, strict=True):
            if result["summary"]:  # it is empty if the sections' summaries missed the focus
                results[index]["summary"], sections[index] = result["summary"], [result]
    for text, result, own in zip(texts, results, sections, strict=True):
        lines = [section["summary"].splitlines() for section in own]
        if focus and (missing := focus.lacking(text)):
            result["note"] = f'The document does not mention "{" ".join(missing)}".'
        elif focus and writer.faithful and not condense and not focus.is_in(result["summary"]):
            lines.append([focus.quote(text)])
        chosen = _at_most(sentences, lines, text, focus) if sentences else chain.from_iterable(lines)
        result["summary"] = "\n".join(dict.fromkeys(chosen) if len(lines) > 1 else chosen)
    return results


def _parts(writer: Writer, text: str) -> list[str]:
    """A chat model can find a topic, such as "action items", under other words. It cannot find an absent name."""
    if not (focus := writer.focus):
        return writer.sections(text)
    if not focus.is_in(text):
        return writer.sections(text) if writer.takes_requests and not focus.names else []
    if writer.takes_requests and len(whole := writer.sections(text)) == 1:
        return whole
    return writer.sections(focus.excerpt(text))


def _at_most(count: int, sections: list[list[str]], text: str, focus: Focus | None) -> list[str]:
    """Those on the focus, then each section's first, then each one's second. Ties go to the document's main words."""
    frequency = Counter(word for word in stems(text) if word not in COMMON_STEMS)

    def priority(line: str, place: int) -> tuple[bool, int, float]:
        is_aside = bool(focus and not focus.is_in(line)) or line.endswith(":")
        return is_aside, place, -sum(frequency[word] ** 0.5 for word in set(stems(line)))

    priorities = {line: priority(line, place) for lines in sections for place, line in enumerate(lines)}
    kept = set(sorted(priorities, key=priorities.__getitem__)[:count])
    return [line for line in priorities if line in kept]


def _joined(results: list[Row], extracts: bool) -> Row:
    summary = "\n".join(dict.fromkeys(line for result in results for line in result["summary"].splitlines()))
    extracted = [sentence for result in results for sentence in result.get("extracted_sentences", ())]
    return {"summary": summary, "extracted": extracted if extracts else None, "note": None}
