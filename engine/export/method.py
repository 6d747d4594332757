"""How a result was made and how to read it, in words that the report and the workbook share."""

from importlib.metadata import PackageNotFoundError, version

import numpy as np

from ..core.catalog import own_vectors
from ..core.cleaning import KINDS, Cleaning
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..corpus.selection import parse
from ..embedding import sentiment
from ..findings.findings import UNSURE, Findings, Score
from ..findings.headlines import decimals
from ..findings.scores import COMPLAINT, PRAISE, tones
from ..findings.statistics import ERROR_RATE, MIN_BASE
from ..project.coding.coded import Coded
from ..project.edits import BY_MODEL
from ..project.result import Result
from . import command
from .handover import Handover


def scope(handover: Handover) -> str:
    """What was counted."""
    found, result = handover.found, handover.result
    said = f"{counted(found.total, 'document')} in {counted(len(found.order), found.noun)}"
    if trend := found.trend:
        said += f", from {trend.labels[0]} to {trend.labels[-1]}"
    if result.corpus.selection.where:
        said += f", where {_conditions(result.corpus)}"
    if without := found.total - int((found.member.sum(axis=1) > 0).sum()):
        said += f". Of those, {counted(without, 'has', 'have')} no theme"
    if uncounted := len(result.corpus) + len(result.left_out) - found.total:
        why = {
            "non-answers": not result.findings.non_answers,
            "novel": result.novel is not None,
            "set aside": result.n_aside,
        }
        are = " or ".join(reason for reason, holds in why.items() if holds)
        said += f". Not counted: {uncounted:,} more ({are})"
    return said + "."


def _conditions(corpus: Corpus) -> str:
    parts = (part for one in corpus.selection.where for part in parse(corpus.table, one))
    return " and ".join(f"“{corpus.table.title(c)}” {sign} {value}" for c, sign, value in parts)


def share_reading(found: Findings) -> str:
    several = " A document may have several themes, or none." if found.noun == "theme" else ""
    return (
        f"A share is of all {counted(found.total, 'document')}.{several} Its 95% interval says "
        "how far it might differ in another sample of this size."
    )


def tone_reading(found: Findings) -> str:
    assert found.tone
    if found.tone.is_estimate or not (score := found.score) or not score.best:
        read = "passage" if found.noun == "theme" else "text"
        return (
            f"An estimate: a small English sentiment model read each {read}. It knows only praise "
            f"and complaint, so it takes a side on plain statements too. Between "
            f"{UNSURE[0]:.0%} and {UNSURE[1]:.0%} it counts as unsure."
        ) + (f" A {found.noun} whose ratings say otherwise is not ranked." if found.rated else "")
    sides, values, words = tones(score.scale, score.best), score.scale.values, score.scale.words

    def named(side: int) -> str:
        if not len(own := np.unique(values[sides == side])):
            return "no answer given"
        if words:
            return " or ".join(f"“{words[value]}”" for value in own)
        return f"{own[0]:g}" if len(own) == 1 else f"{own[0]:g} to {own[-1]:g}"

    return (
        f"By “{found.titles[score.column]}”: praise is {named(PRAISE)}, and complaint is "
        f"{named(COMPLAINT)}. The rating is that of the whole document, so a person who rates "
        "well may still complain."
    )


def score_reading(found: Findings, score: Score) -> str:
    effects, words = score.effects, score.scale.words
    overall = f"{effects.overall:,.{decimals(effects.overall, effects.impact)}f}"
    best = f", and {score.best} is best" if score.best else ""
    numbered = ", ".join(f"{number:g} {word}" for number, word in words.items())
    return (
        f"The overall mean of “{found.titles[score.column]}” is {overall}{best}. "
        + (f"Its answers count as {numbered}. " if words else "")
        + f"The impact is how far that mean would move without a {found.noun}'s documents. It is "
        "an association, not a cause."
    )


def segment_reading(found: Findings) -> str:
    return (
        f"▲ and ▼ mark a {found.noun} that is commoner or rarer there than elsewhere, after a "
        f"correction for the number of comparisons. A percentage of fewer than {MIN_BASE} "
        "documents is grey."
    )


def trend_reading(found: Findings) -> str:
    said = (
        f"Each {found.noun}'s share of the documents before a date and since. ▲ and ▼ mark "
        "changes that survive a correction for the number of comparisons."
    )
    if found.crosstab and found.trend and found.trend.follows_mix.any():
        by = found.titles[found.crosstab.column]
        said += f" * means that a change in the mix of “{by}” could explain it."
    return said


def paragraph(handover: Handover) -> str:
    """Fit for a methods section."""
    result, found, corpus = handover.result, handover.found, handover.result.corpus
    source = result.origin
    chosen, rows = corpus.selection, counted(len(corpus.table), "row")
    steps = [f"those where {_conditions(corpus)}"] if chosen.where else []
    steps += ["repeated rows counted once"] if chosen.once else []
    steps += [f"a random sample of {chosen.sample:,}"] if chosen.sample else []
    steps += [] if result.findings.non_answers else ["without non-answers such as “n/a”"]
    said = [
        f"We analysed {counted(found.total, 'text')} from “{corpus.title}” in {corpus.table.name} "
        f"({'; '.join([rows, *steps])}) with textstrata{_version()}.",
        *_grouping(source),
    ]
    if result.source:
        earlier = source.corpus.table.name
        said.append(f"That was done on {earlier}, and these texts were assigned to its groups.")
    return " ".join([*said, *_statistics(found)])


def _version() -> str:
    try:
        return f" {version('textstrata')}"
    except PackageNotFoundError:
        return ""


def _cleaning(cleaning: Cleaning) -> list[str]:
    said = []
    if kinds := [KINDS[kind].lower() for kind in cleaning.kinds if kind != "copies"]:
        said.append(f"Before the model read them, the texts were cleaned of: {'; '.join(kinds)}.")
    if cleaning.ignored:
        said.append(f"The model ignored {counted(len(cleaning.ignored), 'chosen phrase')}.")
    if "copies" in cleaning.kinds:
        said.append("Near copies shaped the groups once, and each counts as a document.")
    return said


def _grouping(result: Result) -> list[str]:
    run, said = result.run, _cleaning(result.units.cleaner.cleaning)
    settings, units = run.config.settings, "texts"
    if result.has_themes:
        units = "passages"
        said.append(
            f"The texts were cut into {counted(len(result.units), 'passage')}, and a text has the "
            "theme of each of its passages."
        )
    embedded = f"The {units} were embedded with {settings.encoder.model}"
    if own := own_vectors(settings.encoder.model):
        embedded = f"The {units} were represented by the analyst's vectors ({own.source})"
    if run.kind == "guided":
        if run.guide.vectors:
            embedded = f"The {units} were read through word vectors"
        start = "the analyst's keywords" if run.guide.seeds else "k-means++"
        how = f"an attention network (Hatefi and Drewes, 2020), starting from {start}"
    else:
        whose = "" if run.settings.method == "paper" else "adapted from "
        how = (
            f"a consensus of clusterings over the model's layers ({whose}Ait-Saada, Role and "
            f"Nadif, 2021), with the number of groups {'given' if settings.k else 'estimated'}"
        )
    said.append(f"{embedded} and grouped by {how} (random seed {settings.seed}).")
    if result.coded:
        said += _coding(result.coded)
    if len(result.tree.levels) > 1:
        said.append(f"We report level {result.level + 1} of {len(result.tree.levels)}.")
    actions = {edit.action for edit in result.edits}
    if BY_MODEL in actions:
        said.append("A language model wrote names and descriptions from samples of the texts.")
    if actions - {BY_MODEL} or len(result.left_out):
        said.append("An analyst then corrected the groups or their names.")
    return said


def _coding(coded: Coded) -> list[str]:
    book = f"The themes are those of a codebook of {counted(len(coded.coding.codes), 'code')}"
    if not coded.n_reviewed:
        return [f"{book}, given by their keywords and descriptions. No text was reviewed."]
    said = [f"{book}. The analyst coded {counted(coded.n_reviewed, 'text')}."]
    if len(coded.others):
        said.append(f"A classifier trained on those coded the other {len(coded.others):,}.")
    if coded.agreement:
        f1 = coded.agreement.overall
        said.append(
            f"Its agreement with the analyst there is estimated at a micro F1 of {f1.f1:.2f} "
            f"({f1.low:.2f} to {f1.high:.2f}); the intervals of shares do not include that error."
        )
    return said


def _statistics(found: Findings) -> list[str]:
    said = ["Shares are of documents, with Wilson 95% intervals."]
    if found.score:
        said.append(
            f"Each {found.noun}'s mean “{found.titles[found.score.column]}” was compared with that "
            "of all other documents by the more cautious of Student's and Welch's t-tests."
        )
    if found.tone and found.tone.is_estimate:
        said.append(f"Praise and complaint were estimated with {sentiment.MODEL}.")
    compared = ["of praise and complaint"] if found.tone else []
    if found.crosstab:
        compared.append(
            f"between each value of “{found.titles[found.crosstab.column]}” and the rest"
        )
    if found.trend:
        compared.append(f"before and after the quartiles of “{found.titles[found.trend.column]}”")
    if compared:
        said.append(f"Fisher's exact test compared shares {', and '.join(compared)}.")
    if found.trend and found.trend.follows_mix.any():
        said.append("Changes were checked within segments by the Cochran–Mantel–Haenszel test.")
    if compared or found.score:
        said.append(
            f"Holm's correction keeps the chance of any false mark under {ERROR_RATE:.0%} across "
            "all of these tests, which treat documents as independent."
        )
    return said


def about(handover: Handover) -> list[tuple[str, str]]:
    """The workbook's summary: a topic and a text on each line."""
    found, result = handover.found, handover.result
    lines = [("Texts", f"“{result.corpus.title}” in {result.corpus.table.name}: {scope(handover)}")]
    lines += [("Finding", sentence) for sentence in handover.sentences]
    lines += [(one.severity.capitalize(), one.message) for one in handover.notices]
    lines.append(("Shares", share_reading(found)))
    if found.score:
        lines.append(("Mean and impact", score_reading(found, found.score)))
    if found.tone:
        lines.append(("Praise and complaint", tone_reading(found)))
    if found.crosstab:
        reading = segment_reading(found).replace("▲ and ▼", "Blue and orange")
        lines.append(("Crosstab", f"By “{found.titles[found.crosstab.column]}”. {reading}"))
    lines.append(("Method", paragraph(handover)))
    if not result.source:
        lines += [("To make it again", "\n".join(step)) for step in command.steps(result)]
    return lines
