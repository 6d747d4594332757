"""What a person has decided about texts. It belongs to no run, and so outlives them all."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ...coding.codebook import JOIN, Codebook, codes_of, key, lineages
from ...core.arrays import Ints
from ...core.clustering import Topic, Tree, topic_id
from ...core.digests import digest, fingerprint
from ..edits import no_rows


@dataclass(frozen=True, eq=False)
class Review:
    """A step of a project. With no summary it is part of the step before."""

    summary: str
    question: tuple[str, ...]
    rows: Ints = field(default_factory=no_rows)  # (m,) of the table
    codes: tuple[tuple[str, ...], ...] = ()  # (m,) the ids of each row's codes
    whole: bool = True
    """False where a correction changed one theme of a text, and nobody checked its others."""

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.question, self.rows, repr((self.codes, self.whole))))


@dataclass(frozen=True, eq=False)
class Coding:
    """A codebook, and the reviews of one question."""

    codebook: Codebook
    reviews: tuple[Review, ...] = ()
    adapts_codebook: bool = True

    @cached_property
    def digest(self) -> str:
        return digest(
            repr((self.codebook, self.adapts_codebook)), *(r.digest for r in self.reviews)
        )

    @cached_property
    def names_by_id(self) -> dict[str, str]:
        """A code answers to the ids of all that it took in. A deleted one answers to none."""
        return {id: code.name for code in self.codebook for id in code.ids}

    @cached_property
    def decided(self) -> dict[int, tuple[str, ...]]:
        """The names of each row's latest codes, in the order of the decisions."""
        decided: dict[int, tuple[str, ...]] = {}
        for review in self.reviews:
            for row, ids in zip(review.rows.tolist(), review.codes, strict=True):
                decided.pop(row, None)
                decided[row] = tuple(dict.fromkeys(filter(None, map(self.names_by_id.get, ids))))
        return decided

    @cached_property
    def reviewed(self) -> set[int]:
        """The rows that the person has judged whole."""
        return {row for review in self.reviews if review.whole for row in review.rows.tolist()}

    @cached_property
    def used(self) -> list[str]:
        return list(dict.fromkeys(name for codes in self.decided.values() for name in codes))

    @cached_property
    def codes(self) -> Codebook:
        return codes_of(self.codebook, self.used)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the codes, by the key of their name."""
        return {key(code.name): c for c, code in enumerate(self.codes)}

    @cached_property
    def levels(self) -> list[tuple[str, ...]]:
        """For each level, the coarsest first, the name that each code has there."""
        lineage = lineages(self.codebook)
        lines = [lineage[code.name] for code in self.codes]
        depths = range(max(map(len, lines)))
        return [tuple(line[min(depth, len(line) - 1)] for line in lines) for depth in depths]

    def code_from(self, topic: Topic) -> int:
        """Return the number of the code that began as this cluster, or has its name, or else -1."""
        if topic.id in self.names_by_id:
            return self.numbers.get(key(self.names_by_id[topic.id]), -1)
        return self.numbers.get(key(code_name(topic.name)), -1)

    def tied_to(self, clusters: Tree) -> Codebook:
        """Return the codebook with each cluster that a code only names among that code's ids."""
        named: dict[str, list[str]] = {}
        for topic in (topic for level in clusters.levels for topic in level.topics):
            if topic.id not in self.names_by_id:
                named.setdefault(key(code_name(topic.name)), []).append(topic.id)
        return tuple(replace(c, ids=(*c.ids, *named.get(key(c.name), ()))) for c in self.codebook)


def code_name(cluster_name: str) -> str:
    return cluster_name.replace(JOIN, "/")


def with_ids(codebook: Codebook, earlier: Codebook, origin: str) -> Codebook:
    """Give each code that has no id that of the earlier code of its name, or else a new one."""
    taken = {id for code in codebook for id in code.ids}
    free = {key(code.name): code for code in earlier if taken.isdisjoint(code.ids)}
    codes = []
    for number, code in enumerate(codebook):
        if not code.ids:
            same = free.pop(key(code.name), None)
            ids = same.ids if same else (topic_id(origin + code.name, number),)
            code = replace(code, ids=ids, is_aside=bool(same and same.is_aside))
        codes.append(code)
    return tuple(codes)


def ids_of(codebook: Codebook, names: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
    """Turn the names of each row's codes into their ids."""
    ids = {key(code.name): code.ids[0] for code in codebook}
    return tuple(tuple(dict.fromkeys(ids[key(name)] for name in row)) for row in names)
