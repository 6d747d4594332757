"""A project as one .strata file."""

import io
from dataclasses import replace
from pathlib import Path
from typing import IO

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..corpus.context import LIMITS, ReadContext
from ..corpus.table import ReadOptions
from ..pipeline.running import check_allowed
from ..project.project import Project
from ..runtime import limits
from ..runtime.files import atomic
from .archive import ZipArchive, write_zip
from .manifest import MANIFEST, encode, not_a_project, read_project

MAX_UNPACKED_BYTES = 4_000_000_000
UNPACKED_PER_BYTE = 20  # on a shared server, of the largest upload


def open_file(path: Path) -> Project:
    try:
        with path.open("rb") as file:
            return read_file(path.name, file)
    except OSError as error:
        raise TextstrataError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_file(name: str, file: IO[bytes], budget: int = MAX_UNPACKED_BYTES) -> Project:
    """Read a project within a `budget` of bytes of memory. No model is loaded."""
    try:
        archive = ZipArchive(file, budget)
    except Exception as error:  # a zip can be damaged in many ways
        raise not_a_project(name) from error
    return read_project(name, archive)


def read_upload(name: str, data: bytes) -> Project:
    """Read a visitor's project, within this server's limits."""
    most = limits.max_upload_bytes()
    ReadContext(name, ReadOptions(), LIMITS.within(most)).check(bytes=len(data))
    budget = min(MAX_UNPACKED_BYTES, UNPACKED_PER_BYTE * most) if most else MAX_UNPACKED_BYTES
    project = read_file(name, io.BytesIO(data), budget)
    for setup in project.setups:
        for config in setup.configs.values():
            if setup in project.latest.values() or config.key in project.runs:
                check_allowed(config)
    return project


def save_file(project: Project, path: Path, progress: Progress = silent) -> None:
    """Write the file whole, or leave what was there."""
    data = file_bytes(project, progress)
    with atomic(path) as file:
        file.write(data)


def file_bytes(project: Project, progress: Progress = silent) -> bytes:
    """Pack a project with the vectors of each run that it needs, and with what it has learned."""
    kept, coders = {step.run for step in project.corrections}, {}
    for question in project.latest:
        asked = project.for_question(question)
        results = [*map(asked.clusters, asked.setup.configs)]
        if not any(results):
            results = [result for _, result in asked.earlier[:1]]
        if (result := asked.result("ensemble", progress)) and result.coded:
            coders[result.state] = result.coded.learned.coder
            results.append(result.coded.clusters.origin)
        kept |= {result.run.key for result in results if result}
    kept |= {batches.fitted.key for key in kept if (batches := project.runs[key].batches)}
    runs = {key: run.with_space(progress) for key, run in project.runs.items() if key in kept}
    project = replace(project, runs=runs, coders=coders)
    manifest, parts = encode(project)
    entries = (
        (f"parts/{part}/{name}", data)
        for part, files in sorted(parts.files.items())
        for name, data in files().items()
    )
    write_zip(file := io.BytesIO(), [(MANIFEST, manifest), *entries])
    return file.getvalue()
