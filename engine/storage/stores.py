"""Where visitors' projects are kept: in the user's data folder, or in a shared server's memory."""

import json
import os
import re
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

from cachetools import LRUCache
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from ..core.digests import digest
from ..core.errors import TextstrataError
from ..project.choices import is_personal
from ..project.project import Project
from ..runtime import limits
from ..runtime.files import atomic, cause
from ..runtime.memo import bytes_held
from .archive import FolderArchive
from .manifest import MANIFEST, encode, read_project
from .parts import Files

ID = re.compile("[a-z0-9-]{1,40}")
ABOUT = "about.json"
REMEDY = "Free some space, or set TEXTSTRATA_DATA to another folder."
LOCK_SECONDS = 60  # the largest projects save in a few
MAX_KNOWN_PARTS = 10_000  # a part that is forgotten is only encoded once more

MAX_HELD, MAX_HELD_BYTES = 200, 2_000_000_000
IDLE_SECONDS = (3600, 24 * 3600, 7 * 24 * 3600)  # by `Entry.worth`


@dataclass(frozen=True)
class Entry:
    """What a list of projects says of one."""

    id: str
    name: str
    documents: int
    corrections: int
    personal: bool
    saved: float
    revision: str

    @property
    def worth(self) -> int:
        """0 for an untouched sample, 1 for what a run can make again, 2 for corrections."""
        return 2 if self.corrections else int(self.personal)


def entry_for(id: str, project: Project) -> Entry:
    counts = len(project.setup.corpus), project.n_corrections
    return Entry(
        id, project.table.name, *counts, is_personal(project), time.time(), project.revision
    )


class Store(Protocol):
    """A visitor reaches only what was saved under their own token."""

    folder: Path | None

    def entries(self, visitor: str) -> list[Entry]:
        """List the visitor's projects, the latest first."""

    def load(self, visitor: str, id: str) -> Project: ...

    def save(self, visitor: str, id: str, project: Project) -> None: ...

    def delete(self, visitor: str, id: str) -> None: ...

    def was_deleted(self, visitor: str, id: str) -> bool:
        """Tell whether a person has deleted a project that was saved here."""

    def locked(self) -> AbstractContextManager[object]:
        """Keep every other tab and process from saving or deleting meanwhile."""


def data_folder() -> Path:
    chosen = os.environ.get("TEXTSTRATA_DATA")
    root = Path(chosen).expanduser() if chosen else user_data_path("textstrata", appauthor=False)
    return root / "projects"


def default_store() -> Store:
    """Choose the store. A shared server writes texts to disk only if its operator says so."""
    keep = os.environ.get("TEXTSTRATA_KEEP", "").strip().lower() in ("1", "yes", "true", "on")
    return MemoryStore() if limits.is_shared() and not keep else FolderStore(data_folder())


class FolderStore:
    """A project is a folder with the entries of a .strata file. Saving writes only new parts."""

    def __init__(self, folder: Path) -> None:
        self.folder: Path | None = folder
        self._root = folder
        self._lock = FileLock(folder / ".lock", LOCK_SECONDS, mode=0o600)
        self._sizes = LRUCache[str, dict[str, int]](MAX_KNOWN_PARTS)

    def entries(self, visitor: str) -> list[Entry]:
        return [entry for _, entry in self.everything(digest(visitor))]

    def everything(self, home: str = "*") -> list[tuple[Path, Entry]]:
        """List the projects of every browser, with their folders."""
        listed = []
        for path in self._root.glob(f"{home}/*/{ABOUT}"):
            with suppress(OSError, ValueError, TypeError):
                listed.append((path.parent, Entry(**json.loads(path.read_bytes()))))
        return sorted(listed, key=lambda pair: -pair[1].saved)

    def load(self, visitor: str, id: str) -> Project:
        return open_folder(self._place(visitor, id))

    def save(self, visitor: str, id: str, project: Project) -> None:
        """Write the parts, then rename the manifest into place: a failure leaves the last state."""
        place, (manifest, parts) = self._place(visitor, id), encode(project)
        with self.locked():
            for folder in (place.parent, place, place / "parts"):
                folder.mkdir(0o700, exist_ok=True)
            needed = set(os.listdir(place / "parts"))
            try:
                for name, files in parts.files.items():
                    if not self._is_whole(place / "parts" / name, files):
                        _write_part(place / "parts" / name, files())
                _write(place / MANIFEST, manifest)
                needed = set(parts.files)
                _write(place / ABOUT, json.dumps(asdict(entry_for(id, project))).encode())
            finally:
                for name in set(os.listdir(place / "parts")) - needed:
                    shutil.rmtree(place / "parts" / name, ignore_errors=True)
                if not (place / ABOUT).exists():  # nothing lists it, so nobody could delete it
                    shutil.rmtree(place, ignore_errors=True)

    def delete(self, visitor: str, id: str) -> None:
        place = self._place(visitor, id)
        with self.locked():
            try:
                if place.exists():
                    shutil.rmtree(place)
            except OSError as error:
                raise TextstrataError(f"Cannot delete {place}: {cause(error)}.") from error

    def was_deleted(self, visitor: str, id: str) -> bool:
        place = self._place(visitor, id)
        return place.parent.is_dir() and not place.exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self._root.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._root.mkdir(0o700, exist_ok=True)
            with self._lock:
                yield
        except OSError as error:
            why = "another process holds it" if isinstance(error, Timeout) else cause(error)
            raise TextstrataError(f"Cannot write to {self._root}: {why}. {REMEDY}") from error

    def _is_whole(self, folder: Path, files: Callable[[], Files]) -> bool:
        """Tell whether a part is on disk with every file at its full size."""
        if not folder.is_dir():
            return False
        if folder.name not in self._sizes:
            self._sizes[folder.name] = {name: len(data) for name, data in files().items()}
        return {f.name: f.stat().st_size for f in folder.iterdir()} == self._sizes[folder.name]

    def _place(self, visitor: str, id: str) -> Path:
        assert ID.fullmatch(id)
        return self._root / digest(visitor) / id  # a listing then gives away no token


def open_folder(folder: Path) -> Project:
    return read_project(f"The project in {folder}", FolderArchive(folder))


def _write(path: Path, data: bytes) -> None:
    with atomic(path, REMEDY, mode=0o600) as file:
        file.write(data)


def _write_part(folder: Path, files: Files) -> None:
    partial = folder.with_name(f".{uuid.uuid4().hex}")
    partial.mkdir(0o700)
    for name, data in files.items():
        _write(partial / name, data)
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


@dataclass(frozen=True)
class _Held:
    entry: Entry
    project: Project
    size: int


class MemoryStore:
    """It forgets projects that are idle too long, then those worth least, until the rest fit."""

    folder: Path | None = None

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Held] = {}
        self._deleted = LRUCache[tuple[str, str], bool](MAX_HELD)
        self._lock = threading.RLock()

    def entries(self, visitor: str) -> list[Entry]:
        with self._lock:
            visitors = [held.entry for (owner, _), held in self._held.items() if owner == visitor]
        return sorted(visitors, key=lambda entry: -entry.saved)

    def load(self, visitor: str, id: str) -> Project:
        if (held := self._held.get((visitor, id))) is None:
            raise TextstrataError("This server no longer holds that project. Upload it again.")
        return held.project

    def save(self, visitor: str, id: str, project: Project) -> None:
        new = _Held(entry_for(id, project), project, bytes_held(project))
        with self._lock:
            self._held.pop((visitor, id), None)
            count, size = 1, new.size
            ranked = sorted(self._held.items(), key=lambda p: (p[1].entry.worth, p[1].entry.saved))
            for key, held in reversed(ranked):
                count, size = count + 1, size + held.size
                idle = new.entry.saved - held.entry.saved > IDLE_SECONDS[held.entry.worth]
                if idle or count > MAX_HELD or size > MAX_HELD_BYTES:
                    del self._held[key]
                    count, size = count - 1, size - held.size
            self._held[visitor, id] = new

    def delete(self, visitor: str, id: str) -> None:
        with self._lock:
            self._held.pop((visitor, id), None)
            self._deleted[visitor, id] = True

    def was_deleted(self, visitor: str, id: str) -> bool:
        """Tell whether it was deleted. One only forgotten for want of room is saved again."""
        return (visitor, id) in self._deleted

    def locked(self) -> AbstractContextManager[object]:
        return self._lock
