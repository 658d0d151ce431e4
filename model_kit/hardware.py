"""Choose the device and the precision."""

import ctypes
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_MOST_WORKERS = 8


@dataclass(frozen=True)
class Hardware:
    device: str
    bf16: bool

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, dtype=torch.bfloat16, enabled=self.bf16)

    @property
    def workers(self) -> int:
        """How many batches `map` works on at once."""
        return min(torch.get_num_threads(), _MOST_WORKERS) if self.device == "cpu" else 1

    def map(self, work: Callable[[Batch], Result], batches: Sequence[Batch]) -> list[Result]:
        """Do `work` on each batch.

        On a CPU each batch has one thread and several run at once. That is faster for a small model, and
        the order of its sums, and so its results, do not depend on the number of cores.
        """
        threads = torch.get_num_threads()
        if self.workers == 1:
            return [work(batch) for batch in batches]
        pool = ThreadPoolExecutor(self.workers, initializer=torch.set_num_threads, initargs=(1,))
        try:
            return list(pool.map(work, batches))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def __str__(self) -> str:
        threads = torch.get_num_threads()
        name = f"{threads} CPU thread{'s' * (threads > 1)}" if self.device == "cpu" else self.device.upper()
        name = torch.cuda.get_device_name() if self.device == "cuda" and torch.cuda.is_available() else name
        return f"{name}, {'bf16' if self.bf16 else 'fp32'}"


def cpu_has(*features: str) -> bool:
    """Whether the CPU has any of these instruction sets."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)


def keep_freed_memory() -> None:
    """Have glibc keep what a training step frees. By default each large tensor is faulted in anew, page by page."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max, arena_max = -1, -4, -8
        for option, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)


@contextmanager
def without_subnormals() -> Iterator[None]:
    """Count the tiniest floats as zero. A sure softmax is full of them, and Intel's CPUs are very slow with them."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def pick_hardware() -> Hardware:
    """CUDA, then MPS, then the CPU; bf16 only where it is native, since emulated it is slower than fp32.

    fp16 is never chosen, because T5 overflows in it.
    """
    if torch.cuda.is_available():
        return Hardware("cuda", torch.cuda.is_bf16_supported(including_emulation=False))
    if torch.backends.mps.is_available():
        return Hardware("mps", bf16=False)
    return Hardware("cpu", cpu_has("avx512_bf16", "amx_bf16"))
