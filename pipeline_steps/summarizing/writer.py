"""Summaries of documents that fit the window, by a BART or PEGASUS model with or without FES's layers."""

from dataclasses import replace
from pathlib import Path

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Hypothesis, Stepper
from pipeline_steps.decoding.summarizer import BeamSummarizer, Wrapper
from pipeline_steps.guidance.examples import summarizer_example
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.metrics.sentences import split_sentences
from pipeline_steps.summarizing.guard import GuardedStepper, Lexicon
from pipeline_steps.summarizing.support import Support
from pipeline_steps.tables import Row


class Writer:
    def __init__(self, model: str | Path, settings: DecodingSettings) -> None:
        self.beam = BeamSummarizer.load(model, settings)
        self.reader = WindowReader(str(model), self.beam.max_source_tokens)
        self.lexicon = Lexicon(self.reader.tokenizer) if settings.faithful else None

    def write(self, rows: list[Row]) -> list[Row]:
        """For each row's `document` and guidance: its `summary`, one sentence a line, and `cut_off`."""
        examples = [summarizer_example(row, self.reader) | {"document": row["document"]} for row in rows]
        # A text that is shorter than any summary of it may be is its own summary.
        least = self.beam.search.min_length
        results = [{"summary": one_sentence_a_line(row["document"]), "cut_off": False} for row in rows]
        places = [
            place
            for place, example in enumerate(examples)
            if len(example["source"]) >= min(least, self.reader.max_tokens)
        ]
        for place, result in zip(places, self._write([examples[place] for place in places]), strict=True):
            results[place] = result
        return results

    def _write(self, examples: list[Row]) -> list[Row]:
        found = self._search(examples)
        chosen = self._faithful(examples, found) if self.lexicon else [(own[0], self.text_of(own[0])) for own in found]
        results: list[Row] = [
            {"summary": text, "cut_off": self.beam.search.cut_off(best.tokens)} for best, text in chosen
        ]
        if self.beam.model.settings.sentence_attention:
            for result, example, (hypothesis, _) in zip(results, examples, chosen, strict=True):
                result["inconsistency_rate"] = self.beam.inconsistency_rate(example, hypothesis)
        return results

    def _faithful(self, examples: list[Row], found: list[list[Hypothesis]]) -> list[tuple[Hypothesis, str]]:
        supports = [Support(example["document"]) for example in examples]
        # Most summaries invent nothing, and are spared a second search.
        again = [index for index, own in enumerate(found) if supports[index].invents(self.text_of(own[0]))]
        guarded = dict(zip(again, self._search([examples[index] for index in again], self._guard), strict=True))
        chosen = []
        for index, support in enumerate(supports):
            candidates = found[index] + guarded.get(index, [])
            best = candidates[support.best(list(map(self.text_of, candidates)))]
            chosen.append((best, support.without_inventions(self.text_of(best))))
        return chosen

    def _search(self, examples: list[Row], wrap: Wrapper | None = None) -> list[list[Hypothesis]]:
        """A model that must write more than half as much as it read makes things up, so there it need not."""
        usual = self.beam.search
        enough = min(2 * usual.min_length, self.reader.max_tokens)
        found: dict[int, list[Hypothesis]] = {}
        for is_short, search in ((False, usual), (True, replace(usual, min_length=0))):
            group = [i for i, example in enumerate(examples) if (len(example["source"]) < enough) == is_short]
            found.update(zip(group, self.beam.hypotheses([examples[i] for i in group], search, wrap), strict=True))
        return [found[index] for index in range(len(examples))]

    def _guard(self, decoder: Stepper, examples: list[Row]) -> Stepper:
        assert self.lexicon is not None
        return GuardedStepper(decoder, [example["document"] for example in examples], self.lexicon)

    def text_of(self, hypothesis: Hypothesis) -> str:
        text = self.reader.tokenizer.decode(hypothesis.tokens, skip_special_tokens=True)
        return one_sentence_a_line(text.replace("<n>", " "))  # PEGASUS's line break


def one_sentence_a_line(text: str) -> str:
    return "\n".join(split_sentences(" ".join(text.split())))
