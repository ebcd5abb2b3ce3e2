"""The `nli` score and `check`: set each claim beside its evidence, and judge whether that supports it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_steps.checking.cases import Case, Remark, Sources
from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.checking.verdicts import Finding, Verdict
from pipeline_steps.checking.weighing import Hearing, is_safe_to_write, weigh
from pipeline_steps.config.metrics import NliSettings, SentenceMode
from pipeline_steps.config.precision import Precision

Pair = tuple[str | Sequence[str], str]  # a document or several, and a summary


class SupportJudge:
    def __init__(self, settings: NliSettings, precision: Precision, sentences: SentenceMode = "auto") -> None:
        self.classifier = SupportClassifier(settings.model, precision)
        is_default = Path(settings.model).name == Path(NliSettings.model).name
        self.is_fitted = is_default and self.classifier.contradiction is not None
        self.by_line = sentences == "lines"

    def judge(self, pairs: Sequence[Pair]) -> list[list[Verdict]]:
        """The sentences of each summary. Repeated documents and sentences are read once."""
        return [
            [self._verdict(one, summary) for one in heard]
            for heard, (_, summary) in zip(self.hear(pairs), pairs, strict=True)
        ]

    def hear(self, pairs: Sequence[Pair]) -> list[list[Hearing | Remark]]:
        """What the model makes of each sentence that it has to read."""
        summaries = dict(self._cases(pairs))
        in_order = [summaries[number] for number in range(len(pairs))]
        heard = iter(self._hearings([one for sentences in in_order for one in sentences if isinstance(one, Case)]))
        return [[next(heard) if isinstance(one, Case) else one for one in sentences] for sentences in in_order]

    def supports(self, cases: Sequence[Case]) -> list[bool]:
        """Whether faithful decoding may write each, which takes less reading than the scores."""
        return [is_safe_to_write(hearing, self.is_fitted) for hearing in self._hearings(cases, graded=False)]

    def _hearings(self, cases: Sequence[Case], graded: bool = True) -> list[Hearing]:
        asked = [
            (passage, case.text) for case in cases for passage in (case.context, case.closest) if passage is not None
        ]
        asked += [(case.spliced, case.text) for case in cases if graded]
        read = dict(zip(asked, self.classifier.read(asked), strict=True))
        return [
            Hearing(
                case,
                read[case.context, case.text],
                read[case.closest, case.text] if case.closest else None,
                read[case.spliced, case.text] if graded else None,
            )
            for case in cases
        ]

    def _cases(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, list[Case | Remark]]]:
        """With each pair's number. Only one document's index is held at a time."""
        numbers: dict[tuple[str, ...], list[int]] = {}
        for number, (document, _) in enumerate(pairs):
            numbers.setdefault((document,) if isinstance(document, str) else tuple(document), []).append(number)
        for texts, of_document in numbers.items():
            sources = Sources(texts)
            yield from ((number, list(sources.cases(pairs[number][1], self.by_line))) for number in of_document)

    def _verdict(self, heard: Hearing | Remark, summary: str) -> Verdict:
        if isinstance(heard, Remark):
            start, end = heard.span
            finding: Finding = "no_claim" if heard.is_harmless else "unsupported"
            return Verdict(start, end, summary[start:end], float(heard.is_harmless), [], heard.unsupported, finding)
        (start, end), (score, finding) = heard.case.span, weigh(heard, self.is_fitted)
        return Verdict(start, end, summary[start:end], score, heard.case.evidence, heard.case.unsupported, finding)
