"""Where a text's words and sentences lie. Both are spans of characters, so nothing is rewritten."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from ..core.arrays import Ints
from .words import pieces

CHARACTERS_PER_WORD = 40  # on average no text needs more, so the splitter need not see more
MAX_WORD_CHARACTERS = 40  # a longer run without a space is of a script that has none
MAX_SENTENCE_WORDS = 100  # self-attention is quadratic, so a longer one is read in parts
LINE_BREAK = re.compile(r"\n[^\S\n]*+(?=(\S))")
SPACE = re.compile(r"\s")
WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]")  # any space outside ASCII


@lru_cache(maxsize=65536)
def _is_word(piece: str) -> bool:
    return any(c.isalnum() or unicodedata.category(c) == "So" for c in piece)  # So: emoji


def word_spans(text: str, most: int) -> tuple[Ints, bool]:
    """Return the first words as (start, end), at least one, and whether the text goes on."""
    head = text[: most * CHARACTERS_PER_WORD]
    parts = pieces(head)
    ends = np.cumsum([len(part) for part in parts])
    words = [i for i, part in enumerate(parts) if _is_word(part)]
    if not words:  # nothing but marks, which are then read as one word
        return np.array([[0, len(head)]]), len(head) < len(text)
    spans = np.stack([np.append(0, ends)[words], ends[words]], axis=1)
    return spans[:most], len(words) > most or len(head) < len(text)


def windows(text: str, size: int, count: int) -> list[tuple[int, int]]:
    """Return `count` evenly spread spans of about `size` characters, or all of a short text.

    Each lies in the middle of an equal part, so a greeting or a footer weighs no more than its
    share of the text. A span starts and ends between words.
    """
    if len(text) <= size * count:
        return [(0, len(text))]

    def next_space(position: int) -> int:
        space = SPACE.search(text, position, position + MAX_WORD_CHARACTERS)
        return space.start() if space else position

    starts = [((2 * i + 1) * len(text) - size * count) // (2 * count) for i in range(count)]
    return [(next_space(start), next_space(start + size)) for start in starts]


def excerpt(text: str, size: int, count: int) -> str:
    """Return the text's `windows`, joined by line breaks."""
    return "\n".join(text[start:end] for start, end in windows(text, size, count))


def word_windows(text: str, most: int, count: int) -> tuple[list[Ints], bool]:
    """Return up to `most` words in `count` evenly spread runs, and whether any are left out.

    Each run is (words, 2), as from `word_spans`. With a count of 1 it is the text's opening.
    """
    spans, is_longer = word_spans(text, most)
    if count == 1 or not is_longer:
        return [spans], is_longer
    size = max(1, min(int(spans[-1, 1]), len(text) - 1) // count)
    runs = [
        start + word_spans(text[start:end], most // count)[0]
        for start, end in windows(text, size, count)
        if any(map(_is_word, text[start:end]))
    ]
    return runs or [spans], True


def sentence_starts(text: str, spans: Ints, language: str) -> tuple[Ints, Ints]:
    """Return the first word and the first character of each sentence that has these words.

    A line break also ends a sentence, as after a title, unless lower case follows it.
    """
    head = text[: spans[-1, 1]].encode("utf-8", "replace").decode()
    breaks = [0, *sentence_boundaries(head, language)]
    breaks += [line.end() for line in LINE_BREAK.finditer(head) if not line[1].islower()]
    # Of two boundaries with no word between them, the later stands.
    starts = {int(np.searchsorted(spans[:, 0], at)): at for at in sorted(breaks)} | {0: 0}
    firsts = sorted(word for word in starts if word < len(spans))
    for first, end in zip(firsts, [*firsts[1:], len(spans)], strict=True):
        for word in range(first + MAX_SENTENCE_WORDS, end, MAX_SENTENCE_WORDS):
            starts[word] = spans[word, 0]
    firsts = sorted(word for word in starts if word < len(spans))
    return np.array(firsts), np.array([max(starts[w], spans[w - 1, 1] if w else 0) for w in firsts])


def sentence_boundaries(text: str, language: str) -> list[int]:
    """Return where sentencex begins a sentence. A text that it panics on is left whole."""
    import sentencex

    plain = WIDE_SPACE.sub(" ", text)  # it panics on a lone capital, such a space and a full stop
    try:
        return [span["start_index"] for span in sentencex.get_sentence_boundaries(language, plain)]
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # which cannot be imported
            raise
        return []
