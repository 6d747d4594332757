"""Whether a GPU can be used, and why not."""

import shutil
from functools import cache

from . import machine

CPU = "cpu"
_faults: list[str] = []  # of this process; an empty one if torch knows of no GPU to blame


def may_work() -> bool:
    """Return False where it is plain, without importing torch, that no GPU will be used."""
    return machine.may_have_gpu() and not _faults and machine.recall("unusable gpu") is None


def best_device() -> str:
    """Choose CUDA, then Apple's GPU, then the processor."""
    return CPU if _faults else _tried()


def fault() -> str:
    """Return why this machine's GPU is not used, if it has one that failed."""
    return _faults[0] if _faults else (machine.recall("unusable gpu") or {}).get("fault", "")


def give_up(error: BaseException) -> None:
    """Use the processor from now on. The next process tries the GPU again."""
    _faults.append(first_line(error))


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def is_out_of_memory(error: BaseException) -> bool:
    """Tell by the message too, since on Apple's GPU it is a plain RuntimeError."""
    return type(error).__name__ == "OutOfMemoryError" or "out of memory" in str(error)


@cache
def _tried() -> str:
    """Try one product, since torch calls a card available though its build has no code for it."""
    import torch

    device = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else CPU
    if device == CPU:
        if machine.may_have_gpu():
            driver = torch.version.cuda and shutil.which("nvidia-smi")
            why = f"its driver lacks CUDA {torch.version.cuda}; update it and clear the cache"
            _faults.append(why if driver else "")
            machine.keep({"fault": _faults[0]}, "unusable gpu")  # spares later runs the import
        return CPU
    try:
        x = torch.ones(8, 8, device=device)
        (x @ x).sum().item()
    except (RuntimeError, AssertionError) as error:
        give_up(error)
        return CPU
    return device
