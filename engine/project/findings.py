"""A result's findings, by the columns that the person chose or that were guessed."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.errors import TextstrataError
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..core.wording import counted, listed
from ..corpus.corpus import Corpus
from ..corpus.table import Table
from ..findings import scores, trends
from ..findings.columns import Columns, guess_date, guess_score, guess_segment, read_columns
from ..findings.findings import Findings, Score, Tone, estimated_tone, rated_tone
from ..findings.headlines import percent
from ..findings.segments import Crosstab, crosstab, segments, values_of
from ..findings.settings import PERIODS, FindingsSettings
from ..findings.statistics import Marks, effects
from ..pipeline.sentiment import Polarity, estimate_polarity
from ..runtime.memo import CachedInMemory
from ..text.filler import is_filler
from .result import Result
from .shares import topic_shares

LONGEST_NON_ANSWER = 60  # characters
MANY_NON_ANSWERS = 0.05


@CachedInMemory
def _columns(table: Table, texts: tuple[str, ...], progress: Progress) -> Columns:
    return read_columns(table, texts)


def columns_of(corpus: Corpus) -> Columns:
    return _columns(corpus.table, corpus.text_columns)


def check_settings(table: Table, texts: tuple[str, ...], chosen: FindingsSettings) -> None:
    """Refuse a column that is absent, is one of the texts, or holds something else."""
    kinds = {"score": "numbers, stars or Likert words", "date": "dates", "rank_by": "numbers"}
    for role in ("score", "by", "date", "rank_by"):
        if not (name := getattr(chosen, role)):
            continue
        table.column(name)
        if name not in (fit := _columns(table, texts).options[role]):
            fault = "is the text itself" if name in texts else f"does not hold {kinds[role]}"
            remedy = f"Choose from: {listed(fit, 20)}." if fit else "No column of this file does."
            raise TextstrataError(f"'{name}' {fault}. {remedy}", role.replace("_", "-"))
    if chosen.best not in (None, "high", "low"):
        raise TextstrataError(f"The best end is '{chosen.best}'. Give high or low.", "best")
    if chosen.period not in (None, *PERIODS):
        raise TextstrataError(f"There is no period '{chosen.period}'. Use {', '.join(PERIODS)}.")


def in_use(corpus: Corpus, chosen: FindingsSettings) -> FindingsSettings:
    """With a guess for each column that was not chosen, or that does not suit this corpus."""
    columns = columns_of(corpus)
    guesses = {"score": guess_score, "by": guess_segment, "date": guess_date}
    changes: dict[str, Any] = {
        role: guesses[role](corpus, columns) if role in guesses else ""
        for role, fit in columns.options.items()
        if getattr(chosen, role) not in ("", *fit)
    }
    if chosen.score and "score" in changes:
        changes |= {"best": None, "not_scores": ()}
    return replace(chosen, **changes)


def make_findings(result: Result, progress: Progress = silent) -> Findings:
    """With the sentiment model's estimate, if the person asked for it."""
    asked = result.findings.sentiment
    return findings_of(
        result, estimate_polarity(result.units.texts, progress=progress) if asked else None
    )


def non_answers(texts: Texts) -> Marks:
    """Whether each is only such as "n/a" or "nothing, thanks"."""
    empty = {text for text in set(texts) if len(text) <= LONGEST_NON_ANSWER and is_filler(text)}
    return np.array([text in empty for text in texts])


def counted_documents(result: Result) -> tuple[Any, Marks]:
    """Documents by clusters, and the documents that a share is a share of.

    One that is set aside or novel counts nowhere. One that merely has no theme counts.
    """
    member = result.membership()
    base = np.ones(len(result.corpus), bool) if result.has_themes else member.sum(axis=1) > 0
    if result.novel is not None:
        base &= ~result.novel
    if not result.findings.non_answers:
        base &= ~non_answers(result.corpus.texts)
    return (member.multiply(base[:, None]) > 0).tocsc(), base


def findings_of(result: Result, polarity: Polarity | None = None) -> Findings:
    corpus, chosen = result.corpus, in_use(result.corpus, result.findings)
    member, base = counted_documents(result)
    score = _score(corpus, chosen, member, base)
    table = _crosstab(corpus, chosen, member, base)
    tone = rated = _rated(corpus, score, member, base)
    if polarity:
        units = result.units.documents, result.labels
        tone = estimated_tone(member, *units, polarity.chance)
    found = Findings(
        names=result.names,
        noun="theme" if result.has_themes else "cluster",
        member=member,
        base=base,
        titles={name: corpus.table.title(name) for name in corpus.table.columns},
        estimate=topic_shares(result, member, base),
        score=score,
        tone=tone,
        rated=rated,
        colour=result.colour,
        crosstab=table,
        trend=_trend(corpus, chosen, member, base, table),
    )
    return replace(found, notices=tuple(_notices(corpus, chosen, found)))


def _score(corpus: Corpus, chosen: FindingsSettings, member: Any, base: Marks) -> Score | None:
    if not chosen.score or not (scale := columns_of(corpus).by_name[chosen.score].scale):
        return None
    cells = np.array([cell.strip() for cell in corpus.table.column(chosen.score)], dtype=object)
    scale = replace(scale, values=np.where(np.isin(cells, chosen.not_scores), np.nan, scale.values))
    values = np.where(base, scale.values[corpus.rows], np.nan)
    if np.isnan(values).all():
        return None
    best, odd = "high" if scale.words else None, list[float]()
    if scale.is_rating and not scale.words:
        kind = scores.kindness(corpus.texts)
        best, odd = scores.guess_best(values, kind), scores.off_the_scale(values, kind)
    suspects = tuple(sorted(set(cells[np.isin(scale.values, odd)])))
    return Score(chosen.score, scale, chosen.best or best, effects(member, values), suspects)


def _rated(corpus: Corpus, score: Score | None, member: Any, base: Marks) -> Tone | None:
    if not (score and score.best and score.scale.is_rating):
        return None
    tones = scores.tones(score.scale, score.best)[corpus.rows]
    return rated_tone(member, np.where(base, tones, np.nan))


def _values(corpus: Corpus, column: str) -> list[tuple[str, ...]]:
    """Each document's values in a column, before any are grouped."""
    return values_of(corpus.categories(column), columns_of(corpus).by_name[column].separator)


def value_counts(corpus: Corpus, column: str) -> dict[str, int]:
    """The commonest first."""
    return dict(Counter(value for own in _values(corpus, column) for value in own).most_common())


def _crosstab(
    corpus: Corpus, chosen: FindingsSettings, member: Any, base: Marks
) -> Crosstab | None:
    if not chosen.by:
        return None
    own = _values(corpus, chosen.by)
    groups = chosen.groups_of(chosen.by)
    values = [one if counts else () for one, counts in zip(own, base, strict=True)]
    return crosstab(member, chosen.by, segments(values, groups)) if any(values) else None


def times(corpus: Corpus, column: str, base: Marks) -> np.ndarray:
    when = columns_of(corpus).by_name[column].when
    assert when is not None, "see `in_use`"
    return np.where(base, when[corpus.rows], np.datetime64("NaT"))


def _trend(
    corpus: Corpus, chosen: FindingsSettings, member: Any, base: Marks, table: Crosstab | None
) -> trends.Trend | None:
    if not chosen.date:
        return None
    when = times(corpus, chosen.date, base)
    if not (periods := trends.periods_for(when)):
        return None
    period = chosen.period if chosen.period in periods else trends.usual_period(when, periods)
    by = table.segments if table and table.column != chosen.date else None
    return trends.trend(member, chosen.date, when, period, by)


def _notices(corpus: Corpus, chosen: FindingsSettings, found: Findings) -> list[Notice]:
    said, columns = [], columns_of(corpus).by_name
    empty = int((non_answers(corpus.texts) & found.base).sum())
    if empty >= max(1, MANY_NON_ANSWERS * found.total):
        are = counted(empty, "document is a non-answer", "documents are non-answers")
        said.append(
            warning(
                f"{are} ({percent(empty / found.total)}), such as “n/a” or “nothing”. They count "
                "in every figure, unless they are left out.",
                "skip-non-answers",
            )
        )
    if (score := found.score) and score.suspects:
        codes = " and ".join(score.suspects)
        said.append(
            warning(
                f"In “{found.titles[score.column]}”, the texts marked {codes} do not continue the "
                "scale. If that is a code for “don't know”, leave it out of the score.",
                *(f"not-score {cell}" for cell in score.suspects),
            )
        )
    if score and score.best == "low" and not chosen.best:
        title = found.titles[score.column]
        said.append(note(f"A low “{title}” is read as best: it comes with kinder words.", "best"))
    used = (
        (chosen.score, score and score.effects.total, "score"),
        (chosen.by, found.crosstab and found.crosstab.total, "value"),
        (chosen.date, found.trend and int(found.trend.bases.sum()), "date"),
    )
    for name, count, thing in used:
        if not name:
            continue
        title = f"“{found.titles[name]}”"
        remark = columns[name].remark if thing != "value" else None
        if not count:
            said.append(note(f"{title} has too few different {thing}s in these rows to compare."))
        elif missing := found.total - count:
            lacking = counted(missing, "document has", "documents have")
            said.append(note(f"{lacking} no {thing} in {title}. {remark or ''}".strip()))
        elif remark:
            said.append(note(f"In {title}, {remark[0].lower()}{remark[1:]}"))
    return said
