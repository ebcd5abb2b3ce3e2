"""Letting through only what `check` would pass: another candidate, or else the best one without what fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pipeline_steps.checking.cases import Case, Remark
from pipeline_steps.summarizing.support import Support
from pipeline_steps.text.language import is_english

Judge = Callable[[Sequence[Case]], list[bool]]
_MOST_TRIES = 3  # candidates of one document that the entailment model reads


@dataclass
class _Draft:
    support: Support
    candidates: Sequence[str]
    waiting: list[int]
    is_english: bool  # the entailment model reads nothing else
    chosen: int = 0
    text: str = ""
    claims: list[tuple[int, Case | Remark]] = field(default_factory=list)
    verdicts: dict[str, bool] = field(default_factory=dict)

    def take(self, text: str) -> None:
        self.text, self.claims = text, self.support.by_line(text)

    def take_next(self) -> bool:
        """The next candidate with nothing in it that is known to fail."""
        while self.waiting:
            self.chosen = self.waiting.pop(0)
            self.take(self.candidates[self.chosen])
            if self.passes:
                return True
        return False

    @property
    def doubtful(self) -> list[Case]:
        cases = (one for _, one in self.claims if isinstance(one, Case) and self.is_english and not one.unsupported)
        return [case for case in cases if case.text not in self.verdicts and not self.support.is_copy(case.text)]

    @property
    def failed(self) -> set[int]:
        return {line for line, one in self.claims if not self._stands(one)}

    @property
    def passes(self) -> bool:
        return not self.failed and any(isinstance(one, Case) for _, one in self.claims)

    def drop_failed(self) -> None:
        """Also the headings and remarks that the last claim leaves behind it."""
        failed = self.failed
        last = max((line for line, one in self.claims if isinstance(one, Case) and line not in failed), default=-1)
        self.take("\n".join(line for n, line in enumerate(self.text.split("\n")[: last + 1]) if n not in failed))

    def _stands(self, one: Case | Remark) -> bool:
        if isinstance(one, Remark):
            return one.is_harmless
        return not one.unsupported and self.verdicts.get(one.text, True)


def vet(supports: Sequence[Support], candidates: Sequence[Sequence[str]], judge: Judge) -> list[tuple[int, str]]:
    """For each document, the place of a candidate, and what may be written of it."""
    drafts = [
        _Draft(support, own, support.order(own), is_english(support.sources.texts[0]))
        for support, own in zip(supports, candidates, strict=True)
    ]
    firsts = [draft.waiting[0] for draft in drafts]
    failing = drafts
    for _ in range(_MOST_TRIES):
        _hear([draft for draft in failing if draft.take_next()], judge)
        failing = [draft for draft in failing if not draft.passes]
    broken = [(draft, first) for draft, first in zip(drafts, firsts, strict=True) if not draft.passes]
    for draft, first in broken:
        draft.chosen = first
        draft.take(draft.candidates[first])
    _mend([draft for draft, _ in broken], judge)
    return [(draft.chosen, draft.text) for draft in drafts]


def _mend(drafts: list[_Draft], judge: Judge) -> None:
    _hear(drafts, judge)
    for draft in drafts:
        draft.take(draft.support.with_quotes(draft.text, draft.failed))
    # "He" may mean someone else once the sentence before it has gone, so what is left is read again.
    changed = drafts
    while changed:
        _hear(changed, judge)
        before = [draft.text for draft in changed]
        for draft in changed:
            draft.drop_failed()
        changed = [draft for draft, text in zip(changed, before, strict=True) if draft.text != text]
    for draft in drafts:
        draft.text = draft.text or draft.support.closest_quote(draft.candidates[draft.chosen])


def _hear(drafts: list[_Draft], judge: Judge) -> None:
    if asked := [(draft, case) for draft in drafts for case in draft.doubtful]:
        for (draft, case), verdict in zip(asked, judge([case for _, case in asked]), strict=True):
            draft.verdicts[case.text] = verdict
