"""What a user should be told about a corpus, and about how a model suits it."""

import re

from ..core.arrays import sample_rows
from ..core.catalog import MULTILINGUAL_MODEL, offer
from ..core.metrics import why_unscorable
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..embedding.checkpoint import PAPER_TOKEN_LIMIT, local
from ..embedding.layers import EncoderConfig
from ..embedding.notices import model_notices
from ..text.language import Languages
from .text import languages

FOREIGN_SHARE = 0.25  # short English texts are now and then taken for another language
MANY_REPEATS = 0.05
MANY_CUT = 0.1
TEXTS_MEASURED = 300
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|\S")


def corpus_notices(corpus: Corpus, n_left_out: int = 0) -> list[Notice]:
    """How the file was read, and the rows that are in no cluster or in no score."""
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
    """With only a column of text, a repeat may well be another person's answer."""
    if not corpus.n_repeats:
        return []
    share = corpus.n_repeats / len(corpus)
    said = (
        f"{counted(corpus.n_repeats, 'row repeats', 'rows repeat')} an earlier row in every column "
        f"({share:.{0 if share >= 0.01 else 1}%} of the documents). Each counts, unless repeats "
        "are counted once."
    )
    has_more = len(corpus.table.columns) > len(corpus.text_columns)
    return [(warning if has_more and share >= MANY_REPEATS else note)(said, "once")]


def cut_notices(n_cut: int, n: int, limit: str, can_read_on: bool) -> list[Notice]:
    """After a run, how many documents went on past what was read."""
    if not n_cut:
        return []
    said = f"{n_cut:,} of {n:,} documents were cut at the limit of {limit}."
    if can_read_on and n_cut >= MANY_CUT * n:
        return [note(f"{said} They can be read whole, in chunks, which takes longer.", "whole")]
    return [note(said)]


def encoder_notices(
    texts: Texts, encoder: EncoderConfig, progress: Progress = silent
) -> list[Notice]:
    """Whether the model suits the language of the texts, and how it was run."""
    notices = list(model_notices(encoder))
    if reads_only_english(encoder) and (
        said := language_notice(languages(texts, progress=progress))
    ):
        notices.insert(0, said)
    return notices


def reads_only_english(encoder: EncoderConfig) -> bool:
    """False for a model that is not on offer, since nothing is known about it."""
    known = offer(encoder.model)
    return bool(known and known.english_only)


def language_notice(found: Languages) -> Notice | None:
    """What to say about these languages when the model knows only English."""
    foreign = 1 - found.shares.get("en", 0)
    if not found.shares or foreign < FOREIGN_SHARE:
        return None
    codes = ", ".join(code for code in found.shares if code != "en") or "several"
    part = "The text" if foreign > 0.9 else f"About {round(foreign, 1):.0%} of the text"
    return warning(
        f"{part} is not in English (languages found: {codes}), and this model does not read "
        "other languages well. The multilingual model does.",
        f"model {MULTILINGUAL_MODEL}",
    )


def length_notice(texts: Texts, encoder: EncoderConfig) -> Notice | None:
    """Before a run, whether many texts will be cut. Each word or sign is at least one token."""
    checkpoint = local(encoder.model)
    limit = encoder.limit(checkpoint) if checkpoint else encoder.max_tokens or PAPER_TOKEN_LIMIT
    heads = [texts[i][: 20 * limit] for i in sample_rows(len(texts), TEXTS_MEASURED, 0)]
    share = sum(len(_TOKEN.findall(head)) > limit for head in heads) / len(heads)
    if encoder.whole or not encoder.has_model or share < MANY_CUT:
        return None
    return warning(
        f"Some {share:.0%} of the texts are longer than the {limit} tokens (words or parts of "
        "words) that this model reads. Only their beginnings will count.",
        "whole",
    )
