"""A result's findings as they may leave: masked, or without texts, if the person chose so."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.arrays import Ints
from ..core.notices import Notice
from ..core.progress import Progress, silent
from ..findings.findings import Findings
from ..findings.headlines import Headline, headlines, nothing_found
from ..findings.scores import PRAISE
from ..naming.profiles import Profile
from ..project.findings import make_findings
from ..project.naming import profiles
from ..project.quotes import QUOTES, Quote, Quotes
from ..project.result import Result
from ..text.masking import masked

QUOTED = re.compile(r"(?<!\w)[“'\"]…?(.{12,}?)…?[”'\"](?!\w)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Handover:
    """Every text in a report or a workbook passes through here."""

    result: Result
    unmasked: Findings

    def safe(self, text: str) -> str:
        return masked(text) if self.result.findings.mask else text

    @property
    def has_texts(self) -> bool:
        return self.result.findings.texts

    @cached_property
    def found(self) -> Findings:
        found, table = self.unmasked, self.unmasked.crosstab
        if table:
            names = tuple(map(self.safe, table.segments.names))
            table = replace(table, segments=replace(table.segments, names=names))
        return replace(found, names=tuple(map(self.safe, found.names)), crosstab=table)

    @cached_property
    def headlines(self) -> list[Headline]:
        return headlines(self.found)

    @property
    def sentences(self) -> list[str]:
        """The headlines, and then what showed nothing."""
        said = [*(one.sentence for one in self.headlines), nothing_found(self.found)]
        return list(filter(None, said))

    @cached_property
    def parents(self) -> dict[int, str]:
        """The name of each cluster's parent, if the level in view has one above."""
        tree, level = self.result.tree, self.result.level
        above = tree.levels[level - 1].names
        named = {c: above[parent] for c, parent in tree.parents(level).items()}
        return {c: self.safe(name) for c, name in named.items() if name != self.result.names[c]}

    @cached_property
    def listed(self) -> list[int]:
        """The largest first. It is a finding too that a code, or an earlier cluster, is absent."""
        source = self.result.origin
        absent = source.clustering.in_use if source is not self.result else []
        if source.coded:
            absent = list(range(source.clustering.k))
        return list(dict.fromkeys([*self.found.order, *absent]))

    @cached_property
    def notices(self) -> list[Notice]:
        """Without texts, those that quote one are left out."""
        every = (*self.result.notices, *self.found.notices)
        kept = (one for one in every if self.has_texts or not self._quotes_a_text(one.message))
        return [replace(one, message=self.safe(one.message)) for one in kept]

    def quotes(self, cluster: int) -> list[Quote]:
        return self._safe_quotes(cluster, self.found.documents(cluster), QUOTES, 0)

    def side_quote(self, cluster: int, side: int) -> Quote | None:
        """One that speaks for a cluster's praise, or for its complaints."""
        among, lean = self.found.surest(cluster, side), 1 if side == PRAISE else -1
        return next(iter(self._safe_quotes(cluster, among, 1, lean)), None)

    @cached_property
    def profiles(self) -> dict[int, Profile]:
        """Without texts, a description is kept only if it is not itself a piece of one."""
        texts = self.result.units.texts
        every = "\n".join(" ".join(text.split()) for text in texts) if not self.has_texts else ""

        def safe(one: Profile) -> Profile:
            is_text = " ".join(one.description.split())[1:-1].strip("….") in every
            description = "" if is_text else self.safe(one.description)
            keywords = tuple(word for word in one.keywords if self.safe(word) == word)
            return replace(one, description=description, keywords=keywords)

        return {one.cluster: safe(one) for one in profiles(self.result)}

    def _safe_quotes(self, cluster: int, among: Ints, count: int, lean: int) -> list[Quote]:
        chosen = self._quotes.of(cluster, among, count, lean) if self.has_texts else []
        return [replace(quote, text=self.safe(quote.text)) for quote in chosen]

    @cached_property
    def _quotes(self) -> Quotes:
        return Quotes(self.result)

    def _quotes_a_text(self, message: str) -> bool:
        corpus = self.result.corpus
        cells = (cell for name in corpus.text_columns for cell in corpus.table.column(name))
        parts = [" ".join(part.split()) for part in QUOTED.findall(message)]
        return bool(parts) and any(p in " ".join(cell.split()) for cell in cells for p in parts)


def hand_over(result: Result, progress: Progress = silent) -> Handover:
    """With whatever long work that needs: the run's vectors, and the sentiment model's estimate."""
    if not result.source and result.run.space is None:
        result = replace(result, run=result.run.with_space(progress))
    return Handover(result, make_findings(result, progress))
