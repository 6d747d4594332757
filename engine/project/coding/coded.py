"""What was learned from a person's codes, and the result that it gives."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...coding.agreement import Agreement, agreement
from ...coding.coder import MIN_REVIEWED, Coder
from ...coding.shares import random_sample, review_order
from ...core.arrays import Ints
from ...core.digests import digest
from ...core.notices import Notice, note, warning
from ...core.progress import Progress
from ...core.wording import counted, listed
from ...corpus.corpus import Corpus
from ..result import Result
from .learning import Learned, cluster_passages, learn_coding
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
        themed = self.learned.themed
        if len(self.aside_documents):
            themed = replace(themed, member=themed.member.copy())
            themed.member[self.aside_documents] = False
        return replace(themed.in_place_of(self.clusters), coded=self, source=None)

    @cached_property
    def aside_documents(self) -> Ints:
        """Those that were set aside before the codebook, unless the person has coded them since."""
        return np.setdiff1d(self.clusters.aside_documents, self.learned.decided)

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
        return np.flatnonzero(~self._is_reviewed)

    @cached_property
    def sample(self) -> Ints:
        """The documents whose reviews are a random sample, and so can check the shares."""
        learned, order = self.learned, review_order(self.corpus.rows)
        is_known = np.r_[learned.is_reviewed, False][learned.follows]
        return random_sample(order, self._is_reviewed, is_known, learned.features.meaning)

    @cached_property
    def _is_reviewed(self) -> np.ndarray:
        return np.isin(self.corpus.rows, list(self.coding.reviewed))

    def moved_since(self, member: np.ndarray) -> int:
        """Count the other documents that have other codes than in this earlier matrix."""
        now = self.learned.member
        member = np.pad(member, ((0, 0), (0, now.shape[1] - member.shape[1])))
        return int((member != now)[self.others].any(axis=1).sum())

    @cached_property
    def n_moved(self) -> int:
        """The documents that have moved since the first guess."""
        return self.moved_since(self.learned.hints.hits)

    @cached_property
    def agreement(self) -> Agreement | None:
        """None with too few reviews to tell, or no rows left to tell it of."""
        learned = self.learned
        if self.n_reviewed < MIN_REVIEWED or not len(self.others):
            return None
        inputs = learned.features, learned.hints, learned.probabilities, learned.member
        return agreement(learned.coder, *inputs, self.others, learned.follows >= 0)

    @property
    def progress_in_words(self) -> str:
        """How far the coder agrees with the person, and whether to go on."""
        if not len(self.others):
            return "You have reviewed every text."
        if not self.agreement:
            more = counted(MIN_REVIEWED - self.n_reviewed, "more text")
            return f"Review {more} for an estimate of how far the suggestions agree with you."
        f1 = self.agreement.overall
        advice = "still helps" if self.agreement.more_helps else "now helps little"
        return (
            f"On the {counted(len(self.others), 'other text')}, expect an agreement with you "
            f"(micro F1) of {f1.f1:.2f}, likely between {f1.low:.2f} and {f1.high:.2f}. "
            f"More reviewing {advice}."
        )

    @property
    def details(self) -> dict[str, Any]:
        estimate = self.agreement
        by_code = zip(
            self.coding.codes,
            self.examples.tolist(),
            estimate.themes if estimate else (),
            strict=False,
        )
        return {
            "reviewed": self.n_reviewed,
            "moved": self.n_moved,
            "estimated_f1": estimate and estimate.overall.f1,
            "estimated_f1_interval": estimate and [estimate.overall.low, estimate.overall.high],
            "more_review_helps": estimate and estimate.more_helps,
            "agreement": [{"name": c.name, "examples": n, **asdict(f1)} for c, n, f1 in by_code],
        }

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        notices, codes, tree = [], self.coding.codes, self.clusters.tree
        if len(self.sample) < min(MIN_REVIEWED, len(self.corpus)):
            cause = (
                f"With {counted(self.n_reviewed, 'text')} reviewed, the themes are a first guess"
                if self.n_reviewed < MIN_REVIEWED
                else "The reviewed texts differ from the rest, so they are no random sample"
            )
            notices.append(
                warning(
                    f"{cause}, and counts and shares may be far off. To check them, review at "
                    f"least {MIN_REVIEWED} texts in the order that is offered.",
                    "review",
                )
            )
        clustered = cluster_passages(tree, self.coding, tree)  # these have more to learn from
        lone = (c for c in np.flatnonzero(self.examples == 1).tolist() if c not in clustered)
        if single := [f"“{codes[c].name}”" for c in lone]:
            notices.append(
                warning(
                    f"{counted(len(single), 'theme has', 'themes have')} a single example, which "
                    f"is too few to learn from: {listed(single, 5)}. Review more texts of "
                    f"{'it' if len(single) == 1 else 'each'}, or add keywords."
                )
            )
        counts = zip(codes, self.learned.member.sum(axis=0), strict=True)
        if unused := [f"“{code.name}”" for code, n in counts if not (n or code.is_aside)]:
            notices.append(
                note(f"No text has {listed(unused, 5)} yet. Keywords or examples would help.")
            )
        return tuple(notices)


def coded_state(clusters: Result, coding: Coding) -> str:
    return digest(clusters.state, coding.digest)
