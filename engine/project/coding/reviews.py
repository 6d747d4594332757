"""What a person has decided about texts. It belongs to no run, and so outlives them all."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ...coding.codebook import Codebook, codes_of, key, lineages, with_names
from ...core.arrays import Ints
from ...core.digests import digest, fingerprint
from ..edits import no_rows


@dataclass(frozen=True, eq=False)
class Review:
    """A step of a project. With no summary it is part of the step before."""

    summary: str
    text_columns: tuple[str, ...]
    rows: Ints = field(default_factory=no_rows)  # (m,) of the table
    codes: tuple[tuple[str, ...], ...] = ()  # (m,) the names of each row's themes
    whole: bool = True
    """False where a correction changed one theme of a text, and nobody checked its others."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Themes that the earlier decisions knew by another name. A deleted one becomes ""."""

    @property
    def is_quiet(self) -> bool:
        return not self.summary

    @cached_property
    def digest(self) -> str:
        return fingerprint(
            (self.text_columns, self.rows, repr((self.codes, self.whole, self.renamed)))
        )


@dataclass(frozen=True, eq=False)
class Coding:
    """A codebook, and the reviews of one question."""

    codebook: Codebook
    reviews: tuple[Review, ...] = ()

    @cached_property
    def digest(self) -> str:
        return digest(repr(self.codebook), *(review.digest for review in self.reviews))

    @cached_property
    def decided(self) -> dict[int, tuple[str, ...]]:
        """Each row's latest codes under today's names, in the order of the decisions."""
        found: dict[int, tuple[str, ...]] = {}
        for review in self.reviews:
            if review.renamed:
                found = {
                    row: tuple(dict.fromkeys(filter(None, _renamed(codes, review))))
                    for row, codes in found.items()
                }
            for row, codes in zip(review.rows.tolist(), review.codes, strict=True):
                found.pop(row, None)
                found[row] = codes
        return found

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
        return {key(theme.name): c for c, theme in enumerate(self.codes)}

    @cached_property
    def levels(self) -> list[tuple[str, ...]]:
        """For each level, the coarsest first, the name that each code has there."""
        lineage = lineages(self.codebook)
        lines = [lineage[theme.name] for theme in self.codes]
        depths = range(max(map(len, lines)))
        return [tuple(line[min(depth, len(line) - 1)] for line in lines) for depth in depths]

    def names_of(self, row: int) -> list[str]:
        """The codes of a decided row, as the codebook spells them."""
        numbers = dict.fromkeys(self.numbers[key(name)] for name in self.decided[row])
        return [self.codes[c].name for c in numbers]

    def today(self, names: Iterable[str]) -> tuple[str, ...]:
        """What these names have become."""
        names = tuple(names)
        for review in self.reviews:
            names = _renamed(names, review) if review.renamed else names
        return names


def coding_of(seeds: Codebook, reviews: tuple[Review, ...]) -> Coding:
    """A theme that the person has given to a text stays, whatever has filled the table since."""
    plain = Coding(seeds, reviews)
    codebook = with_names(seeds, plain.used)
    return plain if len(codebook) == len(seeds) else Coding(codebook, reviews)


def _renamed(names: tuple[str, ...], review: Review) -> tuple[str, ...]:
    new = {key(old): name for old, name in review.renamed.items()}
    return tuple(new.get(key(name), name) for name in names)
