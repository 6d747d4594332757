"""A result whose themes are the codebook's, as the person decided and the coder learned."""

from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...coding.agreement import Agreement, agreement
from ...coding.coder import MIN_REVIEWED, Coder
from ...core.arrays import Ints
from ...core.clustering import Tree
from ...core.digests import digest
from ...core.notices import Notice, note, warning
from ...core.progress import Progress, silent
from ...core.wording import counted, listed
from ...pipeline.notices import corpus_notices
from ..grouping import EditedRun, Grouping
from .guessing import found_passages
from .learning import Learned, learn_coding
from .reviews import Coding
from .themed import Themed


@dataclass(frozen=True, eq=False, kw_only=True)
class Coded(Grouping):
    """A passage that shows none of its document's themes is ASIDE."""

    @property
    def themed(self) -> Themed:
        raise NotImplementedError

    @cached_property
    def tree(self) -> Tree:
        return self.themed.tree

    def membership(self) -> Any:
        return self.themed.at_level(self.themed.member, self.level)

    def unit_themes(self) -> Any:
        return self.themed.at_level(self.themed.passages[0], self.level)

    @property
    def n_aside(self) -> int:
        return len(self.left_out)


@dataclass(frozen=True, eq=False, kw_only=True)
class CodedRun(Coded, EditedRun):
    """`run` and `edits` are what was found before the codebook, and give the first guess."""

    coding: Coding
    coders: dict[str, Coder]
    """Those that were stored, by their `state`."""

    @staticmethod
    def of(
        found: EditedRun, coding: Coding, coders: dict[str, Coder], level: int | None
    ) -> "CodedRun":
        finest = len(coding.levels) - 1
        shared = {field.name: getattr(found, field.name) for field in fields(EditedRun)}
        shared["level"] = finest if level is None else min(level, finest)
        return CodedRun(**shared, coding=coding, coders=coders)

    @cached_property
    def state(self) -> str:
        return digest(self.uncoded.state, self.coding.digest)

    @property
    def stored(self) -> Coder | None:
        return self.coders.get(self.state)

    @cached_property
    def uncoded(self) -> EditedRun:
        found = EditedRun(**{field.name: getattr(self, field.name) for field in fields(EditedRun)})
        return replace(found, level=found.tree.default)

    def learn(self, progress: Progress) -> Learned:
        """The first call for a run takes a while."""
        return learn_coding(self.uncoded, self.coding, self.stored, progress)

    @cached_property
    def learned(self) -> Learned:
        return self.learn(silent)

    @property
    def themed(self) -> Themed:
        return self.learned.themed

    @property
    def is_edited(self) -> bool:
        return True

    @cached_property
    def n_reviewed(self) -> int:
        return int(self.learned.is_reviewed.sum())

    @cached_property
    def examples(self) -> Ints:
        """For each code, the decided texts that have it."""
        return self.learned.given.sum(axis=0)

    @cached_property
    def others(self) -> Ints:
        """The documents that the person has not reviewed."""
        own = self.learned
        return np.setdiff1d(np.arange(len(self.corpus)), own.decided[own.is_reviewed])

    def moved_since(self, member: np.ndarray) -> int:
        """How many of the other documents have other codes than in this earlier matrix."""
        now = self.learned.member
        member = np.pad(member, ((0, 0), (0, now.shape[1] - member.shape[1])))
        return int((member != now)[self.others].any(axis=1).sum())

    @cached_property
    def n_moved(self) -> int:
        """Since the first guess."""
        return self.moved_since(self.learned.hints.hits)

    @cached_property
    def agreement(self) -> Agreement | None:
        """None with too few reviews to tell, or no rows left to tell it of."""
        own = self.learned
        if self.n_reviewed < MIN_REVIEWED or not len(self.others):
            return None
        coded = own.coder, own.features, own.hints, own.chances, own.member
        return agreement(*coded, self.others, own.follows >= 0)

    @property
    def progress_in_words(self) -> str:
        """How far the coder agrees with the person, and whether to go on."""
        if not len(self.others):
            return "You have reviewed every text."
        if not (found := self.agreement):
            more = counted(MIN_REVIEWED - self.n_reviewed, "more text")
            return f"Review {more} for an estimate of how far the suggestions agree with you."
        f1, advice = found.overall, "still helps" if found.more_helps else "now helps little"
        return (
            f"On the {counted(len(self.others), 'other text')}, expect an agreement with you "
            f"(micro F1) of {f1.f1:.2f}, likely between {f1.low:.2f} and {f1.high:.2f}. "
            f"More reviewing {advice}."
        )

    @property
    def details(self) -> dict[str, Any]:
        found = self.agreement
        own = (
            zip(self.coding.codes, self.examples.tolist(), found.themes, strict=True)
            if found
            else ()
        )
        return self.run.details(None) | {
            "reviewed": self.n_reviewed,
            "moved": self.n_moved,
            "estimated_f1": found and found.overall.f1,
            "estimated_f1_interval": found and [found.overall.low, found.overall.high],
            "more_review_helps": found and found.more_helps,
            "agreement": [{"name": t.name, "examples": n, **asdict(f1)} for t, n, f1 in own],
        }

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        said, codes, tree = [], self.coding.codes, self.uncoded.tree
        found = found_passages(tree, self.coding, tree)  # these have a cluster to learn from
        lone = (c for c in np.flatnonzero(self.examples == 1).tolist() if c not in found)
        if single := [f"“{codes[c].name}”" for c in lone]:
            said.append(
                warning(
                    f"{counted(len(single), 'theme has', 'themes have')} a single example, which "
                    f"is too few to learn from: {listed(single, 5)}. Review more texts of "
                    f"{'it' if len(single) == 1 else 'each'}, or add keywords."
                )
            )
        counts = zip(self.coding.codes, self.learned.member.sum(axis=0), strict=True)
        if unused := [f"“{theme.name}”" for theme, count in counts if not count]:
            said.append(
                note(f"No text has {listed(unused, 5)} yet. Keywords or examples would help.")
            )
        if self.n_reviewed < MIN_REVIEWED:
            said.append(
                note(
                    f"With {counted(self.n_reviewed, 'text')} reviewed, the themes are a first "
                    f"guess. Agreement with you can be estimated from {MIN_REVIEWED}."
                )
            )
        return *corpus_notices(self.corpus, len(self.left_out)), *said
