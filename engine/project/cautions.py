"""What a user should be told about a corpus and how it was read."""

import re

from ..analysis.scores import why_unscorable
from ..core.arrays import sample_rows
from ..core.catalog import MULTILINGUAL_MODEL, offer
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..embedding.checkpoint import PAPER_TOKEN_LIMIT, locate
from ..embedding.layers import EncoderConfig
from ..ensemble.consensus import Consensus
from ..text.language import Languages, languages

FOREIGN_SHARE = 0.25  # short English texts are now and then taken for another language
MANY_CUT = 0.1
TEXTS_MEASURED = 300
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|\S")


def corpus_cautions(corpus: Corpus) -> list[str]:
    """Rows that are left out of the clustering or of the scores."""
    cautions = list(corpus.table.warnings)
    if left_out := len(corpus.table) - len(corpus):
        cautions.append(
            f"{left_out:,} of {len(corpus.table):,} rows are blank or outside the sample. "
            "They are kept, with no cluster."
        )
    if corpus.labels is not None:
        if reason := why_unscorable(corpus.labels):
            cautions.append(reason)
        elif unlabelled := corpus.labels.count(""):
            cautions.append(f"{unlabelled:,} rows have no label: clustered, but not scored.")
    return cautions


def consensus_cautions(consensus: Consensus) -> list[str]:
    """The method's own notes, and how many documents were cut."""
    cautions = list(consensus.clustering.notes)
    if consensus.n_cut:
        cautions.append(
            f"{consensus.n_cut:,} of {len(consensus.clustering.labels):,} documents were cut at "
            f"the limit of {consensus.token_limit} tokens."
        )
        if consensus.n_cut >= MANY_CUT * len(consensus.clustering.labels):
            cautions[-1] += " They can be read whole, in chunks, which takes longer (--whole)."
    return cautions


def encoder_cautions(corpus: Corpus, encoder: EncoderConfig) -> list[str]:
    """Whether the model suits the language of the texts."""
    if not reads_only_english(encoder):
        return []
    caution = language_caution(languages(corpus.texts))
    return [f"{caution} The multilingual model does (--model {MULTILINGUAL_MODEL})."] * bool(
        caution
    )


def reads_only_english(encoder: EncoderConfig) -> bool:
    """False for a model that is not on offer, since nothing is known about it."""
    known = offer(encoder.model)
    return bool(known and known.english_only)


def language_caution(found: Languages) -> str | None:
    """What to say about these languages when the model knows only English."""
    foreign = 1 - found.shares.get("en", 0)
    if not found.shares or foreign < FOREIGN_SHARE:
        return None
    codes = ", ".join(code for code in found.shares if code != "en") or "several"
    part = "The text" if foreign > 0.9 else f"About {round(foreign, 1):.0%} of the text"
    return (
        f"{part} is not in English (languages found: {codes}), "
        "and this model does not read other languages well."
    )


def length_caution(texts: Texts, encoder: EncoderConfig) -> str | None:
    """Before a run, whether many texts will be cut. Each word or sign is at least one token."""
    limit = encoder.max_tokens or PAPER_TOKEN_LIMIT
    if encoder.revision():
        limit = encoder.limit(locate(encoder.model))
    heads = [texts[i][: 20 * limit] for i in sample_rows(len(texts), TEXTS_MEASURED, 0)]
    share = sum(len(_TOKEN.findall(head)) > limit for head in heads) / len(heads)
    if encoder.whole or share < MANY_CUT:
        return None
    return (
        f"Some {share:.0%} of the texts are longer than the {limit} tokens (words or "
        "parts of words) that this model reads. Only their beginnings will count."
    )
