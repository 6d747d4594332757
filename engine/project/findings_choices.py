"""What a person chooses about the findings. Each returns the project with one more step."""

from collections.abc import Mapping
from typing import Any

from ..findings.settings import FindingsSettings
from .findings import check_settings
from .project import Project

SUMMARIES = {
    "score": "Chose the score",
    "by": "Chose the segment",
    "date": "Chose the date",
    "best": "Chose the best end of the score",
    "not_scores": "Chose the values that are no score",
    "groups": "Grouped values",
    "period": "Chose the period",
    "non_answers": "Chose whether non-answers count",
    "sentiment": "Chose what tells praise from complaint",
    "rank_by": "Chose how quotes are ranked",
    "pinned": "Pinned quotes",
    "mask": "Chose whether to mask the rows",
    "texts": "Chose whether to export the texts",
}


def set_findings(project: Project, **changes: Any) -> Project:
    """Change these fields of the settings. The first one names the step."""
    corpus, first = project.setup.corpus, next(iter(changes))
    check_settings(corpus, FindingsSettings(**changes))
    findings = project.setup.findings.changed(**changes)
    return project.choose(SUMMARIES[first], findings=findings)


def group_values(project: Project, column: str, groups: Mapping[str, str]) -> Project:
    """Count each of these values under a name. A blank name frees the value."""
    now = {(c, value): name for c, value, name in project.setup.findings.groups}
    now |= {(column, value): " ".join(name.split()) for value, name in groups.items()}
    return set_findings(project, groups=tuple((*key, name) for key, name in now.items() if name))


def pin(project: Project, text: str, pinned: bool) -> Project:
    others = tuple(other for other in project.setup.findings.pinned if other != text)
    return set_findings(project, pinned=(*others, text) if pinned else others)


def drop_adopted(project: Project, name: str) -> Project:
    kept = tuple(theme for theme in project.setup.adopted if theme.name != name)
    return project.choose(f"Dropped the adopted theme “{name}”", adopted=kept)
