"""The things that a person does to a project, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.digests import fingerprint
from ..pipeline.run import Run
from .coding.reviews import Review
from .edits import Edit
from .setup import Question, Setup


@dataclass(frozen=True, eq=False)
class Choice:
    summary: str
    setup: Setup

    @property
    def question(self) -> Question:
        return self.setup.question

    @property
    def digest(self) -> str:
        return self.setup.digest

    @property
    def keys(self) -> set[str]:
        """Of the runs that it asks for."""
        return {config.key for config in self.setup.configs.values()}


@dataclass(frozen=True, eq=False)
class Correction:
    question: Question
    run: str
    """Its key."""
    edit: Edit

    @property
    def summary(self) -> str:
        return self.edit.summary

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.run, self.edit))


Step = Choice | Correction | Review
"""One with no summary is part of the step before, and Undo takes both back."""


def is_correction(step: Step) -> bool:
    """Tell whether a step is a person's own change to clusters or to codes."""
    return bool(step.summary) and not isinstance(step, Choice)


def corrected_since(
    steps: Sequence[Step], runs: Mapping[str, Run], key: str
) -> tuple[list[str], int]:
    """List the runs of a method that a question's steps corrected after this one, the latest first.

    Also count those of them that were corrected since left-out rows were last brought back.
    """
    keys: dict[str, None] = {}
    n_left_out, count = None, None
    for step in reversed(steps):
        if isinstance(step, Choice):
            if count is None and n_left_out is not None and len(step.setup.left_out) > n_left_out:
                count = len(keys)
            n_left_out = len(step.setup.left_out)
        elif isinstance(step, Correction):
            if step.run == key:
                break
            if runs[step.run].kind == runs[key].kind:
                keys[step.run] = None
    return list(keys), len(keys) if count is None else count
