"""A damaged file or a refused download gets a message that names it."""

import http.server
import logging
import os
import subprocess
import sys
import threading

import pytest
import torch
import transformers

from faithsum import Summarizer, UserError, check
from pipeline_steps.config.model import FesSettings
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import save_model
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.tables import SUMMARIES, Provenance, count_rows, read_rows, write_table
from pipeline_steps.training.state import load_state


@pytest.fixture
def folder(tiny_checkpoints, tmp_path):
    """Of a model with FES's layers."""
    pretrained, fes = load_pretrained(tiny_checkpoints["bart"]), FesSettings(questions=False, entity_attention=True)
    made = Provenance("train_summarizer", {"fes": vars(fes), "model": {"max_source_tokens": 99}})
    save_model(tmp_path, SummarizerModel(adopt(pretrained), fes), pretrained, tiny_checkpoints["bart"], made)
    return tmp_path


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def command(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", *arguments], capture_output=True, text=True, env=os.environ | environment
    )


@pytest.mark.parametrize(
    "name", ["model.safetensors", "new_layers.safetensors", "tokenizer.json", "faithsum.json", "generation_config.json"]
)
def test_a_file_that_is_cut_short_is_named(folder, name):
    cut_short(folder / name)
    for use in (Summarizer, lambda model: check("A cat sat.", "A cat sat.", model=str(model))):
        with pytest.raises(UserError, match=f"{name} is damaged"):
            use(folder)


@pytest.mark.parametrize("name", ["tokenizer.json", "faithsum.json"])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(UserError, match=name):
        Summarizer(folder)


def test_check_tells_damage_from_a_verdict(folder):
    cut_short(folder / "model.safetensors")
    (folder / "text.txt").write_text("A cat sat.")
    result = command("faithsum", "check", folder / "text.txt", folder / "text.txt", "--model", folder)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1) and "model.safetensors" in result.stderr


def test_a_shard_or_a_checkpoint_that_is_cut_short_is_named(tmp_path):
    shard = tmp_path / "table/part-00000.parquet"
    write_table(shard, [{"id": "a", "summary": "b"}], SUMMARIES, Provenance("test"))
    torch.save({"state": torch.ones(999)}, tmp_path / "checkpoint.pt")
    for file in (shard, tmp_path / "checkpoint.pt"):
        cut_short(file)
    for read in (count_rows, lambda table: list(read_rows(table))):
        with pytest.raises(UserError, match=r"part-00000\.parquet is damaged"):
            read(shard.parent)
    with pytest.raises(UserError, match=r"checkpoint\.pt is damaged"):
        load_state(tmp_path / "checkpoint.pt", None, None)
    step = [
        "pipeline_steps.steps.generate",
        "--kind",
        "lead3",
        "--documents",
        shard.parent,
        "--output",
        tmp_path / "out",
    ]
    for result in (command(*step), command("faithsum", "inspect", shard.parent)):
        assert result.returncode == 2 and "part-00000.parquet is damaged" in result.stderr
        assert "Traceback" not in result.stderr


def test_a_proxy_s_refusal_is_a_message(tmp_path):
    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_error(403)

    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        names = ("HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy")
        environment = dict.fromkeys(names, f"http://127.0.0.1:{proxy.server_port}") | {"NO_PROXY": "", "no_proxy": ""}
        environment |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": "https://127.0.0.1:1", "HF_HUB_OFFLINE": "0"}
        fetch = ["pipeline_steps.steps.fetch", "--name", "a/b", "--kind", "transformers", "--output", tmp_path / "a"]
        result = command(*fetch, **environment)
        proxy.shutdown()
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert '"a/b" is not a folder and could not be downloaded' in result.stderr and "403" in result.stderr


def test_transformers_says_that_it_has_only_the_backbone_of_a_fes_folder(folder, tiny_checkpoints, caplog):
    logger, verbosity = logging.getLogger("transformers"), transformers.logging.get_verbosity()
    logger.addHandler(caplog.handler)
    transformers.logging.set_verbosity_warning()
    try:
        Summarizer(folder)
        assert not caplog.text
        transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        assert "WRITES OTHER SUMMARIES" in caplog.text
    finally:
        transformers.logging.set_verbosity(verbosity)
        logger.removeHandler(caplog.handler)


def test_a_job_that_holds_a_gpu_that_torch_cannot_use_stops(tmp_path):
    if torch.cuda.is_available():
        pytest.skip("this needs a torch that cannot use a GPU")
    driver = tmp_path / "nvidia-smi"
    driver.write_text('#!/bin/sh\necho "Tesla V100-SXM2-32GB, 535.104.05, 7.0"\n')
    driver.chmod(0o755)
    step = ["pipeline_steps.steps.fetch", "--name", tmp_path, "--kind", "transformers", "--output", tmp_path / "a"]
    environment = {"CUDA_VISIBLE_DEVICES": "97", "PATH": f"{tmp_path}:{os.environ['PATH']}", "FAITHSUM_ALLOW_CPU": ""}
    result = command(*step, "--gpus", "1", **environment)
    assert result.returncode == 2 and not (tmp_path / "a").exists()
    for named in ("Tesla V100", "535.104.05", torch.__version__, "build for CUDA 12.6"):
        assert named in result.stderr
