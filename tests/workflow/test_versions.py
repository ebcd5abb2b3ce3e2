"""A step's version in released.json must rise when its results change, or users are served the old ones.

golden.json has each table's and model's figures in the tiny run. After raising the version of the first step
whose results changed, write it anew by running these tests with RENEW_GOLDEN=1.
"""

import json
import os
from pathlib import Path

import pytest

from pipeline_steps.cache.code import RELEASED
from pipeline_steps.cache.store import results_of
from pipeline_steps.tables import read_rows

GOLDEN = Path(__file__).with_name("stored") / "golden.json"


def weight(value):
    """A number that most changes to a value would move, but rounding barely does."""
    if isinstance(value, dict):
        return sum(map(weight, value.values()))
    if isinstance(value, list):
        return sum(weight(part) * (1 + place % 7 / 7) for place, part in enumerate(value))
    return sum(value.encode()) if isinstance(value, str) else abs(value or 0)


def figures_of(run):
    found = {}
    for result in results_of(run):
        output, step = result.outputs["output"], result.read_record().step
        for table in [] if step in ("fetch", "report") else sorted(output.glob("*.parquet")) or [output]:
            rows = list(read_rows(table))
            columns = {name: weight([row[name] for row in rows]) for name in (rows[0] if rows else ())}
            found[f"{step}: {table.relative_to(run)}"] = {name: float(f"{x:.5g}") for name, x in columns.items()}
    return found


def check_against_golden(name, run):
    golden, found = json.loads(GOLDEN.read_text()), figures_of(run)
    versions, before = json.loads(RELEASED.read_text())["versions"], golden.get(name)
    if os.environ.get("RENEW_GOLDEN") and (not before or before["versions"] != versions):
        golden[name] = before = {"versions": versions, "figures": found}
        GOLDEN.write_text(json.dumps(golden, indent=0).replace("\n", " ").replace("}, ", "},\n") + "\n")
    assert (before["versions"], before["figures"].keys()) == (versions, found.keys())
    for table, figures in before["figures"].items():
        assert found[table] == pytest.approx(figures, rel=5e-3, abs=1e-3), table


def test_results_are_those_of_the_listed_versions(finished):
    check_against_golden("fes", finished.results)
