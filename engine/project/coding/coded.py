"""What was learned from a person's codes, and the result that it gives."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...coding.agreement import Agreement, agreement
from ...coding.coder import MIN_REVIEWED, Coder
from ...core.arrays import Ints
from ...core.digests import digest
from ...core.notices import Notice, note, warning
from ...core.progress import Progress
from ...core.wording import counted, listed
from ...corpus.corpus import Corpus
from ..result import Result
from .guessing import found_passages
from .learning import Learned, learn_coding
from .reviews import Coding


@dataclass(frozen=True, eq=False)
class Coded:
    clusters: Result
    """What was found before the codebook. It gives the first guess."""
    coding: Coding
    learned: Learned
    state: str
    """A digest of all that decides the codes."""

    @staticmethod
    def learn(
        clusters: Result, coding: Coding, stored: dict[str, Coder], progress: Progress
    ) -> "Coded":
        """Learn from the reviews, unless a coder was `stored` for this very state."""
        state = coded_state(clusters, coding)
        learned = learn_coding(clusters, coding, stored.get(state), progress)
        return Coded(clusters, coding, learned, state)

    @cached_property
    def result(self) -> Result:
        """With the codes as its topics. A passage that shows none of its document's is ASIDE."""
        result = self.learned.themed.in_place_of(self.clusters)
        return replace(result, coded=self, source=None)

    @property
    def corpus(self) -> Corpus:
        return self.clusters.corpus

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
        return {
            "reviewed": self.n_reviewed,
            "moved": self.n_moved,
            "estimated_f1": found and found.overall.f1,
            "estimated_f1_interval": found and [found.overall.low, found.overall.high],
            "more_review_helps": found and found.more_helps,
            "agreement": [{"name": t.name, "examples": n, **asdict(f1)} for t, n, f1 in own],
        }

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        said, codes, tree = [], self.coding.codes, self.clusters.tree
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
        if unused := [f"“{theme.name}”" for theme, n in counts if not (n or theme.is_aside)]:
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
        return tuple(said)


def coded_state(clusters: Result, coding: Coding) -> str:
    return digest(clusters.state, coding.digest)
