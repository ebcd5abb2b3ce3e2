"""Choosing the device and the number format."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from pipeline_steps import startup
from pipeline_steps.config.precision import Precision

_TRIM_THRESHOLD, _MMAP_MAX = -1, -4  # from malloc.h
_visits: list[bool] = []  # for each call from a user's program, how it had cuDNN's attention


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def gpu_memory(device: torch.device) -> int:
    """The bytes that one job may count on."""
    return torch.cuda.get_device_properties(device).total_memory // startup.jobs_per_gpu()


def has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if hasattr(torch.cpu, "get_capabilities"):
        return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()  # before torch had that


def resolve_dtype(precision: Precision, device: torch.device) -> torch.dtype:
    wants_bf16 = precision == "fast" or (precision == "auto" and device.type == "cuda")
    return torch.bfloat16 if precision == "bf16" or (wants_bf16 and has_native_bf16(device)) else torch.float32


def tune_process() -> None:
    """Two process-wide defaults are slow for inputs whose lengths keep changing."""
    if _visits and not startup.is_our_process:
        return
    # glibc would hand back each big tensor's pages, and fault them in anew.
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_MAX, 0)
        libc.mallopt(_TRIM_THRESHOLD, 2**31 - 1)
    # cuDNN's attention would build a kernel for every new length.
    torch.backends.cuda.enable_cudnn_sdp(False)


@contextmanager
def tuned_for_now() -> Iterator[None]:
    """For a user's process. The allocator's settings cannot be read and put back, so they are left alone."""
    _visits.append(torch.backends.cuda.cudnn_sdp_enabled())
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(_visits.pop())
