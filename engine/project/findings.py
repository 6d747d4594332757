"""Gather a result's evidence for the findings, by the columns that were chosen or guessed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..coding.coder import MIN_REVIEWED
from ..coding.shares import estimate_shares
from ..core.arrays import Floats, distinct
from ..core.cleaning import Cleaning
from ..core.errors import TextstrataError
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, silent
from ..core.units import Texts
from ..core.wording import counted, listed, percent
from ..corpus.corpus import Corpus
from ..corpus.selection import parse
from ..findings import trends
from ..findings.findings import Dates, Findings, Score, Segments, Sentiment
from ..findings.quotes import Quotes
from ..findings.segments import largest_segments
from ..findings.settings import PERIODS, FindingsSettings
from ..findings.statistics import Marks, Shares, ratio, wilson
from ..findings.summary import FEWEST
from ..naming.proposals import MIXED
from ..pipeline.sentiment import Polarity, estimate_polarity
from ..runtime.memo import recall
from ..text.cleaning.cleaner import clean
from ..text.filler import is_non_answer
from .coding.coded import Coded
from .naming import profiles
from .result import Result

KINDS = {"score": "numbers, stars or worded answers", "date": "dates", "rank_by": "numbers"}
SURVEY_NON_ANSWERS = 0.02  # of the texts; tickets and articles have hardly any


def check_settings(corpus: Corpus, chosen: FindingsSettings) -> None:
    """Refuse a column that is absent, is one of the texts, or holds something else."""
    for role in ("score", "by", "date", "rank_by"):
        if not (name := getattr(chosen, role)):
            continue
        corpus.table.column(name)
        if name not in (fit := corpus.schema.options[role]):
            fault = (
                "is the text itself"
                if name in corpus.text_columns
                else f"does not hold {KINDS[role]}"
            )
            remedy = f"Choose from: {listed(fit, 20)}." if fit else "No column of this file does."
            raise TextstrataError(f"'{name}' {fault}. {remedy}", role.replace("_", "-"))
    if chosen.best not in (None, "high", "low"):
        raise TextstrataError(f"The best end is '{chosen.best}'. Give high or low.", "best")
    if chosen.period not in (None, *PERIODS):
        raise TextstrataError(f"There is no period '{chosen.period}'. Use {', '.join(PERIODS)}.")


def in_use(corpus: Corpus, chosen: FindingsSettings) -> FindingsSettings:
    """Fill in the schema's choice for each column that was not chosen, or does not suit."""
    schema = corpus.schema
    defaults = {"score": schema.score, "by": schema.segment, "date": schema.date, "rank_by": ""}
    changes: dict[str, Any] = {
        role: default
        for role, default in defaults.items()
        if getattr(chosen, role) not in ("", *schema.options[role])
    }
    if chosen.score and "score" in changes:
        changes |= {"best": None, "not_scores": ()}
    return replace(chosen, **changes)


def non_answers(texts: Texts) -> Marks:
    """Tell for each text whether it is only such as "n/a" or "nothing, thanks"."""
    empty = recall(texts, "non-answers", (), lambda: set(filter(is_non_answer, set(texts))))
    return np.array([text in empty for text in texts])


def counted_documents(result: Result) -> tuple[Any, Marks]:
    """Return documents by topics, and the documents that a share is a share of.

    One that is set aside or novel counts nowhere. One that merely has no theme counts.
    """
    member = result.membership()
    base = np.ones(len(result.corpus), bool) if result.has_themes else member.sum(axis=1) > 0
    base &= ~_novel(result)
    base[result.aside_documents] = False
    if not result.findings.non_answers:
        is_coded = (member.sum(axis=1) > 0) & result.has_themes  # as "Thanks" may be "Gratitude"
        base &= is_coded | ~non_answers(result.corpus.texts)
    return (member.multiply(base[:, None]) > 0).tocsc(), base


def needs_sentiment(result: Result) -> bool:
    """Tell whether the model was asked for, and no rating decides praise and complaint."""
    if not result.findings.sentiment:
        return False
    corpus = result.corpus
    score = _score(corpus, in_use(corpus, result.findings), np.ones(len(corpus), bool))
    return not (score and score.has_sides)


def make_findings(result: Result, progress: Progress = silent) -> Findings:
    """Gather the evidence, and run the sentiment model if it is needed."""
    if not needs_sentiment(result):
        return findings_of(result)
    return findings_of(result, estimate_polarity(result.units.texts, progress=progress))


def findings_of(result: Result, polarity: Polarity | None = None) -> Findings:
    corpus, chosen = result.corpus, in_use(result.corpus, result.findings)
    member, base = counted_documents(result)
    topics, empty = range(len(result.names)), non_answers(corpus.texts)
    score, segments = _score(corpus, chosen, base), _segments(corpus, chosen, base)
    is_survey = (score and score.scale.is_rating) or corpus.question
    keywords = {profile.cluster: profile.keywords for profile in profiles(result)}
    findings = Findings(
        names=result.names,
        colours=tuple(map(result.colour, topics)),
        keywords=tuple(keywords.get(c, ()) for c in topics),
        is_residual=_without_subject(result, member),
        member=member,
        base=base,
        estimate=topic_shares(result, member, base),
        noun="theme" if result.has_themes else "cluster",
        text_noun="answer" if is_survey or empty.mean() >= SURVEY_NON_ANSWERS else "text",
        score=score,
        segments=segments,
        dates=_dates(corpus, chosen, base),
        sentiment=Sentiment(result.units.documents, result.labels, polarity.praise)
        if polarity
        else None,
        quotes=_quotes(result, chosen),
    )
    scope, notices = _scope(result, findings, empty), _notices(corpus, chosen, findings)
    return replace(findings, scope=tuple(scope), notices=tuple(notices))


def conditions(corpus: Corpus) -> str:
    """Return the filter on the rows in words."""
    parts = (
        part for condition in corpus.selection.where for part in parse(corpus.table, condition)
    )
    return " and ".join(f"“{corpus.table.title(c)}” {sign} {value}" for c, sign, value in parts)


def _without_subject(result: Result, member: Any) -> Marks:
    """Mark the residual topics, and the mixed ones if enough others can fill a first page."""
    residual = np.array([result.clustering.is_residual(c) for c in range(len(result.names))])
    either = residual | [name.startswith(MIXED) for name in result.names]
    return either if (member.sum(axis=0)[~either] > 0).sum() >= FEWEST else residual


def _novel(result: Result) -> Marks:
    return np.zeros(len(result.corpus), bool) if result.novel is None else result.novel


def _score(corpus: Corpus, chosen: FindingsSettings, base: Marks) -> Score | None:
    if not chosen.score:
        return None
    scale = corpus.schema.scale(chosen.score, chosen.best, chosen.not_scores)
    values, sides = (np.where(base, x[corpus.rows], np.nan) for x in (scale.values, scale.sides))
    title = corpus.table.title(chosen.score)
    return None if np.isnan(values).all() else Score(title, scale, values, sides)


def _segments(corpus: Corpus, chosen: FindingsSettings, base: Marks) -> Segments | None:
    if not chosen.by:
        return None
    cells = corpus.schema[chosen.by].values
    values = [cells[row] if counts else () for row, counts in zip(corpus.rows, base, strict=True)]
    title, groups = corpus.table.title(chosen.by), chosen.groups_of(chosen.by)
    return largest_segments(title, values, groups) if any(values) else None


def _dates(corpus: Corpus, chosen: FindingsSettings, base: Marks) -> Dates | None:
    if not chosen.date or (dates := corpus.schema[chosen.date].dates) is None:
        return None
    when = np.where(base, dates[corpus.rows], np.datetime64("NaT"))
    if not (periods := trends.periods_for(when)):
        return None
    period = chosen.period if chosen.period in periods else trends.usual_period(when, periods)
    return Dates(corpus.table.title(chosen.date), when, period)


def _quotes(result: Result, chosen: FindingsSettings) -> Quotes:
    corpus, units, votes = result.corpus, result.units, None
    vectors = np.zeros((len(units), 1)) if result.source else result.vectors
    if chosen.rank_by and (scale := corpus.schema[chosen.rank_by].scale):
        votes = scale.values[corpus.rows]
    # A word cut from inside a sentence could change the sense of a quote.
    kinds = tuple(
        kind for kind in units.cleaner.cleaning.kinds if kind not in ("links", "mentions")
    )
    cleaned = partial(clean, cleaner=replace(units.cleaner, cleaning=Cleaning(kinds)))
    return Quotes(corpus, units, result.clustering, vectors, cleaned, chosen.pinned, votes)


def _scope(result: Result, findings: Findings, empty: Marks) -> Iterator[str]:
    """Say what was counted, and then each kind of document that was not."""
    corpus, noun, base = result.corpus, findings.noun, findings.base
    sentence = f"{findings.texts(findings.total)} in {counted(len(findings.order), noun)}"
    sentence += f", {trends.date_range(findings.dates.when)}" if findings.dates else ""
    sentence += f", where {conditions(corpus)}." if corpus.selection.where else "."
    if without := findings.total - int((findings.member.sum(axis=1) > 0).sum()):
        sentence += f" Of those, {counted(without, 'has', 'have')} no {noun}."
    yield sentence
    if result.findings.non_answers and (count := int((empty & base).sum())):
        yield f"They include {counted(count, 'non-answer')}."
    if count := int((empty & ~base).sum()):
        share = f"{percent(count / len(corpus))} of all {len(corpus):,}"
        yield f"Non-answers: {count:,} more ({share}), which count in no share."
    if count := int((_novel(result) & ~(empty & ~base)).sum()):
        yield f"New: {count:,} more fit no {noun}, and count in no share."
    if count := int((~base & ~empty & ~_novel(result)).sum()) + len(result.left_out):
        yield f"Set aside: {count:,} more, which count in no share."


def _notices(corpus: Corpus, chosen: FindingsSettings, findings: Findings) -> Iterator[Notice]:
    score, segments, dates = findings.score, findings.segments, findings.dates
    if score and score.scale.is_rating and not score.scale.best:
        yield warning(
            f"Nothing in the file settles which end of “{score.title}” is best, so its scores are "
            "only called higher or lower. Say which it is, to see praise and complaint.",
            "best",
        )
    used = (
        (chosen.score, np.isfinite(score.values) if score else None, "score"),
        (chosen.by, segments.has_value if segments else None, "value"),
        (chosen.date, ~np.isnat(dates.when) if dates else None, "date"),
    )
    for name, known, thing in used:
        if not name:
            continue
        title = f"“{corpus.table.title(name)}”"
        if known is None:
            yield note(f"{title} has too few different {thing}s in these rows to compare.")
        elif missing := findings.total - int(known.sum()):
            yield note(f"{title} gives no {thing} for {findings.texts(missing)}.")
        # A remark cites cells of the whole column, which may be prose or from rows left out.
        may_cite = thing != "value" and chosen.texts and not corpus.selection.where
        if may_cite and (remark := corpus.schema[name].remark):
            yield note(f"{title}: {remark}")


UNCHECKED = (
    "Shares are the coder's guesses, and have no interval: that takes a review of at least "
    f"{MIN_REVIEWED} of these texts, drawn at random."
)


def topic_shares(result: Result, member: Any, base: Marks) -> Shares:
    """Return each topic's fraction of the documents in `base`, with its 95% interval.

    `member` is sparse, (documents, topics in view), and empty outside `base`, (documents,).
    """
    counts, total = member.sum(axis=0), int(base.sum())
    if not result.origin.coded:
        return Shares(ratio(counts, total), *wilson(counts, total))
    if (coded := result.coded) and total and base[coded.sample].sum() >= min(MIN_REVIEWED, total):
        return _corrected_shares(coded, result.level, base)
    no_bound = np.full(len(counts), np.nan)
    return Shares(ratio(counts, total), no_bound, no_bound, is_guess=True, method=UNCHECKED)


def _corrected_shares(coded: Coded, level: int, base: Marks) -> Shares:
    learned, sample = coded.learned, coded.sample[base[coded.sample]]
    topic_of = distinct(coded.coding.levels[level])[1]
    is_in_use = ~np.array([code.is_aside for code in coded.coding.codes])

    def roll_up(p: np.ndarray) -> Floats:
        """Return the probability of any of each topic's codes, were they independent."""
        columns = (1 - (1 - p[:, topic_of == t]).prod(axis=1) for t in range(topic_of.max() + 1))
        return np.stack(list(columns), axis=1)

    p = roll_up(learned.held_out_probabilities[base] * is_in_use)
    y = roll_up(learned.member[sample] & is_in_use)
    figures = estimate_shares(p, y, np.searchsorted(np.flatnonzero(base), sample))
    # Whatever the sample says, no share can contradict the texts that the person has decided.
    is_counted = base[learned.decided]
    decided, is_reviewed = roll_up(learned.given[is_counted]), learned.is_reviewed[is_counted]
    least, most = decided.sum(axis=0), len(p) - (1 - decided[is_reviewed]).sum(axis=0)
    share, low, high = (np.clip(figure, least / len(p), most / len(p)) for figure in figures)
    method = (
        f"Shares are corrected for the coder's errors by {counted(len(sample), 'reviewed text')}, "
        "taken as a random sample (prediction-powered inference). Their 95% intervals are for "
        "the shares that a review of every text would give."
    )
    return Shares(share, low, high, method=method)
