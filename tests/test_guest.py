"""The Python API leaves its host's settings as they were, and takes no more cores than there are."""

import subprocess
import sys
import time
from importlib.metadata import version
from types import SimpleNamespace

import pytest
import torch
from torch import nn

from pipeline_steps import cores
from pipeline_steps.hardware import has_native_bf16
from pipeline_steps.models import linear
from pipeline_steps.models.checkpoints import adopt, load_pretrained

HOST = """
import ctypes, sys, torch
from faithsum import Summarizer
class Usage(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "a b c mapped d e f g h i".split()]
usage = ctypes.CDLL(None).mallinfo2
usage.restype = Usage
torch.set_num_threads(3)
Summarizer(sys.argv[1], max_length=5)("A cat sat on the mat, and then it slept.")
before = usage().mapped
ctypes.CDLL(None).malloc(ctypes.c_size_t(2**31 - 1))  # more than any free chunk that loading can leave
print(usage().mapped - before, torch.backends.cuda.cudnn_sdp_enabled(), torch.get_num_threads())
"""


def test_a_summary_leaves_the_allocator_cudnn_and_the_threads_as_they_were(tiny_checkpoints):
    output = subprocess.check_output([sys.executable, "-c", HOST, tiny_checkpoints["bart"]], text=True)
    assert output.split() == ["1", "True", "3"]


def test_threads_follow_the_cores_that_were_had_or_idle(monkeypatch, tmp_path):
    clock = SimpleNamespace(now=100.0, used=0.0, idle=1)
    monkeypatch.setattr(cores, "_gauge", cores._Gauge())
    monkeypatch.setattr(cores, "_STATISTICS", tmp_path / "stat")
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: {0})
    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    monkeypatch.setattr(time, "process_time", lambda: clock.used)

    def threads_after_a_second(used, idle):
        clock.now, clock.used, clock.idle = clock.now + 1, clock.used + used, clock.idle + round(100 * idle)
        (tmp_path / "stat").write_text(f"cpu0 0 0 0 {clock.idle} 0\ncpu1 0 0 0 {999 * clock.now:.0f} 0\n")
        cores.fit_threads()
        return torch.get_num_threads()

    before = threads_after_a_second(0, 0)
    torch.set_num_threads(4)
    with cores.sharing_cores():
        loads = [(3.9, 0), (2.1, 0), (0.6, 0), (1, 1.9), (3, 9), (1.3, 0)]
        assert [threads_after_a_second(*load) for load in loads] == [4, 2, 1, 3, 4, 1]
    assert torch.get_num_threads() == 4
    torch.set_num_threads(before)


def test_without_torch_s_private_operators_the_results_are_the_same(monkeypatch):
    layer, inputs, native = nn.Linear(8, 4), torch.randn(3, 8), has_native_bf16(torch.device("cpu"))
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace())
    monkeypatch.setattr(linear, "_onednn_multiplies", linear._onednn_multiplies.__wrapped__)
    for name in ("_is_avx512_bf16_supported", "_is_amx_tile_supported"):
        monkeypatch.delattr(torch.cpu, name)
    torch.testing.assert_close(linear.PackedLinear(layer, torch.float32)(inputs), layer(inputs))
    torch.testing.assert_close(linear.linear(inputs, layer.weight, layer.bias), layer(inputs))
    assert has_native_bf16(torch.device("cpu")) == native


@pytest.mark.parametrize(("family", "learned"), [("pegasus", False), ("bart", True)])
def test_only_learned_positions_are_trained(tiny_checkpoints, family, learned):
    model = adopt(load_pretrained(tiny_checkpoints[family]))
    positions = [value for name, value in model.named_parameters() if name.endswith("embedding.positions")]
    assert [value.requires_grad for value in positions] == [learned] * 2


def test_the_version_is_printed():
    assert subprocess.check_output([sys.executable, "-m", "faithsum", "--version"], text=True).split() == [
        "faithsum",
        version("faithsum"),
    ]
