"""What a user should be told about a corpus, and about how a model suits it."""

from ..core.catalog import MULTILINGUAL_MODEL, offer
from ..core.metrics import why_unscorable
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, silent
from ..core.units import Texts
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..embedding.layers import EncoderConfig
from ..embedding.notices import model_notices
from ..text.language import Languages
from .names import languages

FOREIGN_SHARE = 0.25  # short English texts are now and then taken for another language
MANY_REPEATS = 0.05
MANY_CUT = 0.1


def corpus_notices(corpus: Corpus, n_left_out: int = 0) -> list[Notice]:
    """Say how the file was read, and which rows are in no cluster or in no score."""
    notices = list(corpus.table.warnings)
    if unused := len(corpus.table) - len(corpus) - n_left_out:
        kinds = ["blank", *(["repeats"] if corpus.selection.once else [])]
        outside = "the sample"
        if corpus.selection.where:
            outside = f"the filter “{' and '.join(corpus.selection.where)}”"
            outside += " or the sample" if corpus.selection.sample else ""
        notices.append(
            note(
                f"{unused:,} of {len(corpus.table):,} rows are {', '.join(kinds)} or outside "
                f"{outside}. They are kept, with no cluster."
            )
        )
    notices += repeat_notices(corpus)
    if corpus.labels is not None:
        if reason := why_unscorable(corpus.labels):
            notices.append(note(reason))
        elif count := corpus.labels.count(""):
            rows = counted(count, "row has", "rows have")
            notices.append(note(f"{rows} no label: clustered, but not scored."))
    return notices


def repeat_notices(corpus: Corpus) -> list[Notice]:
    """Tell of repeated rows. With only a column of text, one may be another person's answer."""
    if not corpus.n_repeats:
        return []
    share = corpus.n_repeats / len(corpus)
    message = (
        f"{counted(corpus.n_repeats, 'row repeats', 'rows repeat')} an earlier row in every column "
        f"({share:.{0 if share >= 0.01 else 1}%} of the documents). Each counts, unless repeats "
        "are counted once."
    )
    has_more = len(corpus.table.columns) > len(corpus.text_columns)
    return [(warning if has_more and share >= MANY_REPEATS else note)(message, "once")]


def cut_notices(n_cut: int, n: int, limit: str, windows: int, can_read_on: bool) -> list[Notice]:
    """Say after a run how many documents were longer than the limit, and how they were read."""
    if not n_cut:
        return []
    message = f"{n_cut:,} of {n:,} documents " + (
        f"were cut at the limit of {limit}."
        if windows == 1
        else f"are longer than {limit}, and were read in {windows} evenly spread parts."
    )
    if can_read_on and n_cut >= MANY_CUT * n:
        return [note(f"{message} They can be read whole, which takes longer.", "whole")]
    return [note(message)]


def encoder_notices(
    texts: Texts, encoder: EncoderConfig, progress: Progress = silent
) -> list[Notice]:
    """Say whether the model suits the language of the texts, and how it was run."""
    notices = list(model_notices(encoder))
    if reads_only_english(encoder) and (
        message := language_notice(languages(texts, progress=progress))
    ):
        notices.insert(0, message)
    return notices


def reads_only_english(encoder: EncoderConfig) -> bool:
    """Tell whether a model is known to read only English, as only those on offer can be."""
    known = offer(encoder.model)
    return bool(known and known.english_only)


def language_notice(detected: Languages) -> Notice | None:
    """Word the notice on these languages for a model that knows only English."""
    foreign = 1 - detected.shares.get("en", 0)
    if not detected.shares or foreign < FOREIGN_SHARE:
        return None
    codes = ", ".join(code for code in detected.shares if code != "en") or "several"
    part = "The text" if foreign > 0.9 else f"About {round(foreign, 1):.0%} of the text"
    return warning(
        f"{part} is not in English (languages found: {codes}), and this model does not read "
        "other languages well. The multilingual model does.",
        f"model {MULTILINGUAL_MODEL}",
    )
