"""How a result was made, in words that are fit for a methods section."""

from importlib.metadata import PackageNotFoundError, version

from ..core.catalog import own_vectors
from ..core.cleaning import KINDS, Cleaning
from ..core.wording import counted, listed
from ..corpus.schema import describe_scale
from ..findings.findings import Findings
from ..findings.statistics import ERROR_RATE
from ..findings.summary import Summary
from ..project.coding.coded import Coded
from ..project.edits import BY_MODEL
from ..project.findings import conditions, in_use
from ..project.result import Result


def paragraphs(result: Result, findings: Findings, summary: Summary) -> list[str]:
    """Describe the grouping, the columns, the statistics and the masking."""
    corpus, chosen = result.corpus, in_use(result.corpus, result.findings)
    source = result.origin
    selection, steps = corpus.selection, [counted(len(corpus.table), "row")]
    steps += [f"those where {conditions(corpus)}"] if selection.where else []
    steps += ["repeated rows counted once"] if selection.once else []
    steps += [f"a random sample of {selection.sample:,}"] if selection.sample else []
    grouping = [
        f"We analysed {findings.texts(findings.total)} from “{corpus.title}” in "
        f"{listed(corpus.table.files)} ({'; '.join(steps)}) with textstrata{_version()}.",
        *_grouping(source),
    ]
    if source is not result:
        earlier = source.corpus.table.name
        grouping.append(f"That was done on {earlier}, and these texts were assigned to its groups.")
    if scores := result.scores:
        grouping.append(
            f"Against “{corpus.label_title}”{' and after the corrections' * result.is_edited}, "
            f"the groups have an NMI of {scores.nmi:.2f}, an ARI of {scores.ari:.2f} (about 0 is "
            f"chance, and 1 is full agreement) and an accuracy of {scores.accuracy:.0%}."
        )
    columns = [notice.message for notice in findings.notices if notice.severity == "note"]
    if score := findings.score:
        columns.insert(0, f"“{score.title}”: {describe_scale(score.scale)}.")
    if score and score.scale.words:
        numbered = ", ".join(f"{number:g} {word}" for number, word in score.scale.words.items())
        columns.append(f"Its answers count as {numbered}.")
    statistics = [section.method for section in summary.sections]
    if findings.score or findings.segments or findings.dates or findings.sentiment:
        statistics.append(
            f"Holm's correction keeps the chance of any false mark under {ERROR_RATE:.0%} across "
            "all tests, which treat texts as independent."
        )
    masking = ["In quotes, e-mail addresses and long numbers are masked. People's names are not."]
    parts = grouping, columns, statistics, masking if chosen.texts else []
    return [" ".join(part) for part in parts if part]


def _version() -> str:
    try:
        return f" {version('textstrata')}"
    except PackageNotFoundError:
        return ""


def _cleaning(cleaning: Cleaning) -> list[str]:
    sentences = []
    if kinds := [KINDS[kind].lower() for kind in cleaning.kinds if kind != "copies"]:
        sentences.append(
            f"Before the model read them, the texts were cleaned of: {'; '.join(kinds)}."
        )
    if cleaning.ignored:
        sentences.append(f"The model ignored {counted(len(cleaning.ignored), 'chosen phrase')}.")
    if "copies" in cleaning.kinds:
        sentences.append("Near copies shaped the groups once, and each counts as a document.")
    return sentences


def _grouping(result: Result) -> list[str]:
    run, sentences = result.run, _cleaning(result.units.cleaner.cleaning)
    settings, units = run.config.settings, "texts"
    if result.has_themes:
        units = "passages"
        sentences.append(
            f"The texts were cut into {counted(len(result.units), 'passage')}, and a text has the "
            "theme of each of its passages."
        )
    embedded = f"The {units} were embedded with {settings.encoder.model}"
    if vectors := own_vectors(settings.encoder.model):
        embedded = f"The {units} were represented by the analyst's vectors ({vectors.source})"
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
    sentences.append(f"{embedded} and grouped by {how} (random seed {settings.seed}).")
    if run.batches:
        fitted = counted(len(run.batches.fitted.config.texts), "text")
        sentences.append(f"The groups were found in {fitted}, and later ones were placed in them.")
    if result.coded:
        sentences += _coding(result.coded)
    if len(result.tree.levels) > 1:
        sentences.append(f"We report level {result.level + 1} of {len(result.tree.levels)}.")
    actions = result.actions
    if BY_MODEL in actions:
        sentences.append("A language model wrote names and descriptions from samples of the texts.")
    if actions - {BY_MODEL} or len(result.left_out):
        sentences.append("An analyst then corrected the groups or their names.")
    return sentences


def _coding(coded: Coded) -> list[str]:
    book = f"The themes are those of a codebook of {counted(len(coded.coding.codes), 'code')}"
    if not coded.n_reviewed:
        return [f"{book}, given by their keywords and descriptions. No text was reviewed."]
    sentences = [f"{book}. The analyst coded {counted(coded.n_reviewed, 'text')}."]
    if len(coded.others):
        sentences.append(f"A classifier trained on those coded the other {len(coded.others):,}.")
    if coded.agreement:
        f1 = coded.agreement.overall
        sentences.append(
            f"Its agreement with the analyst there is estimated at a micro F1 of {f1.f1:.2f} "
            f"({f1.low:.2f} to {f1.high:.2f})."
        )
    return sentences
