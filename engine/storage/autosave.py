"""A project that is open in one tab, and is saved at each step."""

import secrets
from dataclasses import dataclass

from ..core.errors import TextstrataError
from ..core.notices import Notice, note, warning
from ..project.choices import is_personal
from ..project.project import Project
from .stores import Entry, Store


@dataclass(eq=False)
class OpenProject:
    """Tabs share nothing. If two change one saved project, the later goes on in a copy."""

    store: Store
    visitor: str
    project: Project
    id: str | None = None
    """Where it is kept, once it holds more than a sample's settings."""
    revision: str | None = None
    """What the store had when this tab last read or wrote it."""
    notice: Notice | None = None
    """What the person must hear of the last save."""

    @staticmethod
    def load(store: Store, visitor: str, entry: Entry) -> "OpenProject":
        project = store.load(visitor, entry.id)
        id = entry.id if entry.personal else None
        return OpenProject(store, visitor, project, id, entry.revision)

    @property
    def was_deleted(self) -> bool:
        """Whether another tab has deleted it. It then stays unsaved, unless this one asks."""
        return bool(self.id and self.revision and self.store.was_deleted(self.visitor, self.id))

    def save_as_new(self) -> None:
        self.id = self.revision = None
        self.save()

    def update(self, project: Project) -> None:
        """Take the next state, and save it. It stays in memory even if it cannot be saved."""
        if project is not self.project:
            has_step, self.project = project.revision != self.project.revision, project
            self.save(has_step)

    def save(self, has_step: bool = True) -> None:
        if not (
            self.id
            or self.project.steps[1:]
            or self.project.view.levels
            or is_personal(self.project)
        ):
            return
        try:
            with self.store.locked():
                self._save(has_step)
        except TextstrataError as error:
            self.notice = warning(
                f"Your work is not being saved. {error.message} Meanwhile, download the project "
                "under Export and save."
            )

    def _save(self, has_step: bool) -> None:
        project = self.project
        if self.was_deleted:
            return
        if self.id is None and not is_personal(project):
            # One place for each sample keeps its last settings.
            self.store.save(self.visitor, f"sample-{project.sample}", project)
            return
        stored = {entry.id: entry.revision for entry in self.store.entries(self.visitor)}
        if self.id in stored and stored[self.id] not in (self.revision, project.revision):
            if not has_step:
                return
            self.id = None
            self.notice = note(
                "Another tab has changed this project, so your work here goes on in a copy. "
                "The Corpus page lists both."
            )
        self.id = self.id or secrets.token_hex(8)
        self.store.save(self.visitor, self.id, project)
        self.revision = project.revision
        if self.notice and self.notice.severity == "warning":
            self.notice = None
