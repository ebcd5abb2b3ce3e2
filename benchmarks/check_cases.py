"""`faithsum check` on Markdown, lists, tables, notes, chats and e-mails. All are model-written and model-labelled."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import yaml

from faithsum import check_all

HERE = Path(__file__)


class Labelled(NamedTuple):
    kind: str
    document: str
    summary: str
    should_pass: bool


def development_cases() -> list[Labelled]:
    """Those in another language are refused, not judged."""
    rows = map(json.loads, HERE.with_suffix(".jsonl").read_text("utf-8").splitlines())
    cases = (Labelled(row["kind"], row["document"], row["summary"], row["expected"] == "supported") for row in rows)
    return [case for case in cases if not case.kind.startswith("non-english")]


def held_out_cases() -> list[Labelled]:
    return [
        Labelled(kind, group["document"], summary, outcome == "pass")
        for group in yaml.safe_load(HERE.with_suffix(".yaml").read_bytes())
        for outcome in ("pass", "fail")
        for kind, summaries in group[outcome].items()
        for summary in summaries
    ]


def misjudged(cases: list[Labelled]) -> list[Labelled]:
    results = check_all([(case.document, case.summary) for case in cases])
    return [case for case, result in zip(cases, results, strict=True) if result.supported != case.should_pass]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["development", "test"], default="test")
    cases = held_out_cases() if parser.parse_args().split == "test" else development_cases()
    wrong = misjudged(cases)
    for case in wrong:
        print(f"{'flagged' if case.should_pass else 'passed'} wrongly ({case.kind}): {case.summary!r}")
    errors, missed = (Counter(case.kind for case in group if not case.should_pass) for group in (cases, wrong))
    for kind, count in sorted(errors.items()):
        print(f"{kind}: {count - missed[kind]} of {count} errors caught")
    print(f"{len(cases) - len(wrong)} of {len(cases)} right")


if __name__ == "__main__":
    main()
