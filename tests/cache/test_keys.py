import json
import random
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

from pipeline_steps.cache import code
from pipeline_steps.cache.call import Call
from pipeline_steps.cache.digests import digest_of_contents, files_in
from pipeline_steps.cache.jobs import in_run
from pipeline_steps.cache.store import Result
from pipeline_steps.errors import UserError
from pipeline_steps.locations import PACKAGE
from pipeline_steps.tables import SPAN, Provenance, shard_name, write_table

SCHEMA = pa.schema([("id", pa.string()), ("score", pa.float32()), ("spans", pa.list_(SPAN)), ("kept", pa.bool_())])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def random_row(draw):
    spans = [{"start": draw.randrange(2), "end": draw.choice([1, None])} for _ in range(draw.randrange(3))]
    values = draw.choice(["", "a", "aa", "é", None]), draw.choice([0.5, 1, None]), draw.choice([spans, None])
    return dict(zip(SCHEMA.names, [*values, draw.random() < 0.5], strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_tables_have_one_digest_just_when_they_have_the_same_rows(seed):
    draw, rows_by_digest = random.Random(seed), {}
    pool = [random_row(draw) for _ in range(4)]
    for number in range(60):
        rows, size, folder = draw.choices(pool, k=3), draw.randint(1, 3), Path(str(number))
        for index, start in enumerate(range(0, 3, size)):
            write_table(folder / shard_name(index), rows[start : start + size], SCHEMA, Provenance(str(number)))
        assert rows_by_digest.setdefault(digest_of_contents(files_in(folder)), rows) == rows
    assert len(rows_by_digest) == len({repr(rows) for rows in rows_by_digest.values()}) < 60


def test_the_listed_modules_are_those_of_this_release():
    """After a change, see that tests/workflow/test_versions.py passes, then `python -m pipeline_steps.cache.code`."""
    assert json.loads(code.RELEASED.read_text())["modules"] == code.module_digests()


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Gives a step's code before and after an edit to a copy of the package."""
    package = shutil.copytree(PACKAGE, tmp_path / "pipeline_steps", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(code, "PACKAGE", package)

    def identify(step, loaded=()):
        code._read_module.cache_clear()
        return code.identify_code(package / f"steps/{step}.py", [package / name for name in loaded])

    def before_and_after(step, module, old, new, loaded=()):
        before, text = identify(step, loaded), (package / module).read_text()
        assert old in text
        (package / module).write_text(text.replace(old, new, 1))
        return before, identify(step, loaded)

    return before_and_after


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("training/loop.py", "The one training loop.", "Our loop."),
        ("training/loop.py", "One optimizer step.", "A step."),
        ("config/training.py", "Gradients are clipped", "We clip gradients"),
        ("progress.py", "< 90", "< 30"),
        ("models/unified/model.py", "import torch", "import os, torch"),
    ],
)
def test_these_edits_retrain_nothing(edit, module, old, new):
    assert len(set(edit("train_lm", module, old, new))) == 1


def test_a_prompt_in_the_config_s_code_reruns_the_scores(edit):
    assert len(set(edit("score", "config/metrics.py", "Write a question", "Ask", ["metrics/questeval.py"]))) == 2


def test_a_relative_import_is_followed(edit, tmp_path):
    (tmp_path / "pipeline_steps/training/mine.py").write_text("RATE = 1\n")
    edit("train_lm", "training/loop.py", "import logging", "import logging\nfrom .mine import RATE")
    assert len(set(edit("train_lm", "training/mine.py", "1", "2"))) == 2


def test_an_upgrade_retrains_only_if_the_step_s_version_rises(edit, monkeypatch):
    before, edited = edit("train_lm", "training/loop.py", "return 1024", "return 512 * 2")
    release = {"versions": {}, "modules": code.module_digests()}
    monkeypatch.setattr(code, "_read_release", lambda: release)
    assert code.identify_code(code.PACKAGE / "steps/train_lm.py") == before != edited
    release["versions"]["train_lm"] = 2
    assert code.identify_code(code.PACKAGE / "steps/train_lm.py") not in (before, edited)


def reading(source):
    outputs = {"output": Path("results/run/table.txt")}
    return Call(PACKAGE / "steps/ingest.py", {"path": source}, {}, outputs, sources=[source], run=Path("results/run"))


def test_a_file_s_name_counts_only_where_it_is_an_id_or_a_format():
    for name in ("a.csv", "b.csv", "a.tsv", "a.txt", "b.txt"):
        Path(name).write_text("The same.")
    keys = [reading(name).key() for name in ("a.csv", "./a.csv", "b.csv", "a.tsv", "a.txt", "b.txt")]
    assert len(set(keys[:3])) == 1 and len(set(keys)) == 4


def test_a_file_that_is_edited_and_restored_while_it_is_read_gives_no_result():
    Path("a.csv").write_text("first")
    call = reading("a.csv")
    with pytest.raises(UserError, match="changed while it was read"), in_run(call, call.key()):
        call.output.parent.mkdir(parents=True)
        call.output.write_text("made from the second")
        Path("b.csv").write_text("first")
        Path("b.csv").replace("a.csv")
    assert not call.output.exists() and not list(Path().glob("results-store/ingest/*/output"))


@pytest.mark.parametrize("links", [True, False])
def test_a_large_result_is_stored_once_where_the_disk_allows_and_outlives_its_run(links, monkeypatch):
    def refuse(*_):
        raise OSError("Operation not permitted")

    if not links:
        monkeypatch.setattr("os.link", refuse)
    weights = Path("results/run/models/m/weights")
    weights.parent.mkdir(parents=True)
    weights.write_bytes(content := random.Random(0).randbytes(2**21))
    result = Result.in_run(Path("results/run"), {"output": weights.parent})
    result.save(result.write_record("train", "key"))
    assert weights.stat().st_nlink == (2 if links else 1)
    shutil.rmtree("results")
    assert result.restore("train", "key") and weights.read_bytes() == content
    Path("results-store/train/key/output/weights").write_bytes(b"damaged")
    assert not result.restore("train", "key")
