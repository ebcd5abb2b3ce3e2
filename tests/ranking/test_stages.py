"""The ranking stage through the commands that the workflow plans. One process runs them all."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import chdir
from itertools import groupby
from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file

from faithsum import Summarizer
from pipeline_steps.config.loading import load_config
from pipeline_steps.config.stored import without_additions
from pipeline_steps.errors import UserError
from pipeline_steps.inspection.choice import print_inspection
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.models.unified.folder import load_unified
from pipeline_steps.planning.plan import Plan
from pipeline_steps.ranking.references import unsupported_places
from pipeline_steps.ranking.seq2seq import Seq2SeqStudent
from pipeline_steps.ranking.unified import UnifiedStudent
from pipeline_steps.tables import read_rows
from tests.tiny import demo_rows
from tests.workflow.planning import DATA, commands, paths, planned_jobs, recipe, run_in_this_process, upstream

OTHERS = {
    "public": {"checkpoint": "backbone", "ranked": True},
    "graph": {"base": "baseline_ranked", "settings": {"fes": {"sentence_attention": True}}},
    "joint": {"base": "unified", "ranked": True},
    "two_stage": {"base": "unified_two_stage", "ranked": True},
}
RANKED = ["baseline_ranked", *OTHERS]
KEYS = {
    "name": "run",
    "preset": "smoke",
    "data": DATA | {"limit": {"train": 4, "validation": 2, "test": 2}},
    "metrics": ["rouge"],
    "model": {"backbone": "backbone"},
    "systems": RANKED,
    "custom_systems": OTHERS,
    "ranking": {
        "reward": {"rouge1": 1, "copy_rate": -0.5},
        "training": {"steps": 2, "learning_rate": 1e-2, "new_layers_learning_rate": 1e-2},
        "decoding": {"max_length": 12},
    },
    "decoding": {"max_length": 12},
    "compute": {"save_every_minutes": 0},
}
KILLED_AFTER_SAVING = """
import os, runpy, signal
from pipeline_steps.training import loop
save = loop.save_state
loop.save_state = lambda *arguments: (save(*arguments), os.kill(os.getpid(), signal.SIGKILL))
runpy.run_module("pipeline_steps.steps.train_ranked", run_name="__main__")
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory, tiny_checkpoints):
    with chdir(tmp_path_factory.mktemp("ranking")):
        shutil.copytree(tiny_checkpoints["bart"], "backbone")
        Path("config.yaml").write_text(yaml.safe_dump(KEYS | {"evaluate": ["validation"]}))
        planned = commands(Path.cwd(), "results/run/metrics_validation.parquet")
        Path("commands.json").write_text(json.dumps(planned))
        for command in planned:
            run_in_this_process(command)
        return Path("results/run").resolve()


def command_for(model, output):
    planned, usual = json.loads(Path("commands.json").read_text()), f"results/run/models/{model}"
    [command] = [words for words in planned if words[words.index("--output") + 1] == usual]
    return [output if word == usual else word for word in command]


@pytest.mark.parametrize("system", RANKED)
def test_each_training_document_has_distinct_scored_candidates(results, system):
    documents = {row["id"]: row for row in read_rows(results / "documents/train")}
    candidates = list(read_rows(results / "candidates" / system))
    assert [name for name, _ in groupby(row["id"] for row in candidates)] == list(documents)
    assert len({(row["id"], row["summary"]) for row in candidates}) == len(candidates)
    assert {"beam", "sample"} <= {row["origin"] for row in candidates}
    examples = [
        Example("", row["summary"], [documents[row["id"]]["summary"]], documents[row["id"]]["document"])
        for row in candidates
    ]
    expected = Scorer(["rouge", "copying"], load_config({}).scoring).score(examples)
    assert all(scores.items() <= row.items() for row, (_, scores) in zip(candidates, expected, strict=True))


@pytest.mark.parametrize("system", RANKED)
def test_the_kept_checkpoint_writes_what_validation_rewarded(results, system):
    history = list(read_rows(results / "models" / system / "history.parquet"))
    judged = [row for row in history if row["split"] == "validation" and row["step"]]
    [kept] = [row for row in judged if row["kept"]]
    assert kept["reward"] == max(row["reward"] for row in judged)
    scores = [row["rouge1"] for row in read_rows(results / "scores_validation" / system)]
    assert kept["rouge1"] == pytest.approx(sum(scores) / len(scores), abs=1e-4)


@pytest.mark.parametrize(("system", "start"), [("graph", "graph-unranked"), ("joint", "unified")])
def test_a_ranked_folder_has_new_weights_and_summarizes_new_text(results, system, start):
    before, after = (load_file(results / "models" / name / "model.safetensors") for name in (start, system))
    assert before.keys() == after.keys()
    assert sum(not torch.equal(before[name], after[name]) for name in before) > len(before) / 2
    record = json.loads((results / "models" / system / "faithsum.json").read_text())
    assert record["settings"]["ranking"]["settings"]["reward"] == KEYS["ranking"]["reward"]
    assert Summarizer(results / "models" / system, max_length=12)(demo_rows("test")[0]["document"]).strip()


def test_training_goes_on_after_a_kill_and_ends_with_the_same_weights(results, monkeypatch, capsys):
    monkeypatch.chdir(results.parents[1])
    command, unbroken = command_for("baseline_ranked", output="again"), results / "models/baseline_ranked"
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_SAVING, *command[3:]]).returncode == -signal.SIGKILL
    run_in_this_process(command)
    assert "Resuming after step 1 of 2" in capsys.readouterr().err
    torch.testing.assert_close(*(load_file(Path(folder, "model.safetensors")) for folder in ("again", unbroken)))


@pytest.mark.parametrize(("system", "start"), [("graph", "graph-unranked"), ("joint", "unified")])
def test_the_saved_weights_lie_between_the_start_and_the_trained_ones(results, monkeypatch, system, start):
    monkeypatch.chdir(results.parents[1])
    command = command_for(system, output=f"{system}-unblended")
    run_in_this_process([word.replace('"blend": 0.7', '"blend": 1') for word in command])
    before, trained, saved = (
        load_file(folder / "model.safetensors")
        for folder in (results / "models" / start, Path(f"{system}-unblended"), results / "models" / system)
    )
    assert max((trained[name] - before[name]).abs().max() for name in before) > 1e-3
    expected = {name: 0.3 * before[name] + 0.7 * trained[name] for name in before}
    torch.testing.assert_close(saved, expected, atol=1e-6, rtol=1e-6)


@pytest.mark.parametrize(("system", "umask"), [("graph", 0o027), ("joint", 0o002), ("baseline", 0o077)])
def test_the_umask_says_who_can_read_every_file_of_a_model(results, monkeypatch, system, umask):
    monkeypatch.chdir(results.parents[1])
    usual = os.umask(umask)
    try:
        run_in_this_process(command_for(system, output=f"{system}-shared"))
    finally:
        os.umask(usual)
    modes = {file.name: file.stat().st_mode & 0o777 for file in Path(f"{system}-shared").iterdir()}
    assert "model.safetensors" in modes
    assert modes == dict.fromkeys(modes, 0o666 & ~umask)


def test_inspect_shows_a_documents_candidates_once(results, capsys):
    first = next(read_rows(results / "candidates/public"))
    print_inspection(results / "candidates/public", first["id"], 3)
    shown = capsys.readouterr().out
    assert "Candidates of public" in shown and "ROUGE-1" in shown and "draft_candidates" not in shown


def test_the_unified_model_scores_a_candidate_as_its_own_loss_does(results):
    student = UnifiedStudent(results / "models/unified")
    row, spans = (next(read_rows(results / table / "train")) for table in ("documents", "entities"))
    example = student.example(row | spans, [row["summary"], "The council met."])
    scores = student.network.target_log_probs([example]).split([len(target) for target in example["targets"]])
    model, labels = load_unified(results / "models/unified")[0], [True] * len(example["sentence_words"])
    losses = [
        model([example | {"target": target, "labels": labels}])["abstracter_loss"] for target in example["targets"]
    ]
    torch.testing.assert_close([-part.mean() for part in scores], losses)


def test_a_new_reward_drafts_nothing_and_the_test_split_reaches_no_model():
    variants = {
        "weights": {"ranking": {"reward": {"nli": 0.9}}},
        "metric": {"ranking": {"reward": {"length": 0.1}}},
        "faithful": {"decoding": {"faithful": True, "beams": 2}},
    }
    custom = {name: {"base": "fes_ranked", "settings": settings} for name, settings in variants.items()}
    custom["oracle"] = {"base": "fes_ranked", "pairs": "oracle"}
    jobs = planned_jobs(systems=["fes_ranked", *custom], custom_systems=custom, scoring={"resamples": 500})
    assert paths(jobs, "train_summarizer") == {"models/fes"}
    assert paths(jobs, "train_ranked") == {"models/fes_ranked", "models/weights", "models/metric"}
    assert paths(jobs, "candidates") == {"candidates/fes_ranked", "candidates/metric"}
    assert recipe(jobs, "draft_candidates/metric") == recipe(jobs, "draft_candidates/fes_ranked")  # so one is stored
    assert jobs["summaries/faithful"]["model"] == jobs["summaries/oracle"]["model"] == ["models/fes_ranked"]
    assert jobs["models/fes_ranked"]["scoring"]["resamples"] != 500
    assert not [path for path in upstream(jobs, "models/fes_ranked") if path.endswith("/test")]


@pytest.mark.parametrize(("blend", "is_keyed"), [(1, False), (0.7, True)])
def test_without_a_blend_a_model_keeps_the_key_that_it_had_before_the_setting(blend, is_keyed):
    job = planned_jobs(systems=["baseline_ranked"], ranking={"blend": blend})["models/baseline_ranked"]
    assert ("blend" in without_additions(job)["settings"]) == is_keyed


def test_seeds_and_sweeps_vary_a_ranked_system():
    sweep = {"system": "baseline_ranked", "setting": "ranking.reward.length", "values": [0, 1]}
    plan = Plan(load_config({"data": DATA, "systems": ["baseline_ranked"], "seeds": [2], "sweeps": [sweep]}))
    starts = {name: plan.trainings[name].start[0].name for name in plan.models_of("train_ranked")}
    assert starts == {
        "baseline_ranked": "baseline",
        "baseline_ranked-seed-2": "baseline-seed-2",
        "baseline_ranked-ranking.reward.length-1": "baseline",
        "baseline_ranked-ranking.reward.length-1-seed-2": "baseline-seed-2",
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        *(({"base": base, "ranked": True}, "cannot be ranked") for base in ("lead3", "extractor", "fes_qa_only")),
        ({"base": "baseline_ranked", "settings": {"ranking": {"reward": {"rogue1": 1}}}}, "Did you mean.*rouge1"),
        ({"base": "baseline_ranked", "settings": {"ranking": {"likelihood_weight": 0, "ranking_weight": 0}}}, "both"),
    ],
)
def test_what_cannot_be_ranked_is_refused_before_any_job(row, message):
    with pytest.raises(UserError, match=message):
        Plan(load_config({"data": DATA, "systems": ["mine"], "custom_systems": {"mine": row}}))


def test_the_unlearned_tokens_spell_what_the_document_lacks(results):
    row = {"id": "a", "document": "Ann Hill paid 40 people.", "summary": "Ann Hill paid 75 people\nShe met Bo Lund"}
    student = Seq2SeqStudent(str(results / "models" / "baseline_ranked"))
    [tokens] = student.example(row, [row["summary"]])["targets"]
    unlearned = [tokens[place] for place in unsupported_places(student, row)]
    assert student.targets.tokenizer.decode(unlearned).replace(" ", "") == "75BoLund"
    assert unsupported_places(UnifiedStudent(results / "models" / "joint"), row) == [3, 8, 9]
