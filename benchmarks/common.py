"""What the benchmarks share: corpora, results that outlast an interruption, and tables."""

import json
import os
import platform
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from engine import Corpus, load
from engine.core.progress import silent
from engine.core.units import Texts
from engine.pipeline.units import units_of
from engine.project.setup import Setup
from engine.runtime.files import atomic

WORK = Path(__file__).parent / "work"


def corpus(
    folder: Path, name: str, sample: int | None = None, seed: int = 0, label: str = "label"
) -> Corpus:
    """NAME.csv.gz or NAME.csv of the folder, with the columns `text` and `label`."""
    packed = Path(folder) / f"{name}.csv.gz"
    path = packed if packed.exists() else packed.with_suffix("")
    return load(path, text="text", label=label, sample=sample, seed=seed)


def texts_read(data: Corpus) -> Texts:
    """As the model reads them by default: cleaned, and with near copies made equal."""
    return units_of(Setup(data).configs["ensemble"], silent).texts


def kept(name: str, compute: Callable[[], Any]) -> Any:
    """A JSON value, computed once. Delete benchmarks/work to measure afresh."""
    path = WORK / (re.sub(r"[^\w.-]+", "_", name) + ".json")
    if not path.exists():
        text = json.dumps(compute())
        WORK.mkdir(exist_ok=True)
        with atomic(path) as file:
            file.write(text.encode())
    return json.loads(path.read_text())


def table(rows: Sequence[Sequence[Any]]) -> str:
    """Markdown, with the first row as the header."""
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    cells.insert(1, ["---"] * len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells) + "\n"


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{os.cpu_count()} cores of {named[1] if named else platform.processor()}"
