"""Texts as one stream of tokens, with the language of each text and the usual case of each word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..core.arrays import Ints
from ..core.progress import Progress, counting
from ..core.unicode import normalise
from .function_words import LISTS, english_lexicon, function_words
from .words import pieces

END = "."
MIN_FUNCTION_WORDS = 8  # different ones, before a few texts count as another language's
# What ICU would cut apart: addresses, follow-up, A&E, C++, C# and N/A.
WHOLE = re.compile(
    r"(^.*(?:@|://|\\).*$|(?<!\w)(?:[a-zA-Z\d]+(?:[-&][a-zA-Z\d]+)+|[a-zA-Z](?:\+\+|#|/[a-zA-Z]))"
    r"(?!\w))"
)


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words and marks of all texts in a row. Each text ends in a full stop."""

    spellings: list[str]
    tokens: Ints  # (t,) the spelling of each
    text_of: Ints  # (t,)
    languages: list[str]
    """The main one first."""
    language_of: Ints  # (t,)


def tokenise(texts: Sequence[str], languages: Sequence[str], progress: Progress) -> Tokens:
    """Split texts into tokens. `languages` are those that the corpus has, the main one first."""
    ids = {END: 0}

    @cache
    def split(chunk: str) -> list[int]:
        return [ids.setdefault(word, len(ids)) for word in _split(chunk)]

    rows = []
    for text in counting(texts, len(texts), "Finding phrases", progress):
        uncapitalised = text.lower() if text.isupper() and " " in text else text
        chunks = uncapitalised.replace("\n", f" {END} ").split()
        rows.append([token for chunk in chunks for token in split(chunk)] + [0])
    tokens = np.array([token for row in rows for token in row], dtype=np.int64)
    text_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    words = [lower(spelling, languages[0]) for spelling in ids]
    codes, of_text = _assign_languages(words, tokens, text_of, list(languages))
    return _in_usual_case(Tokens(list(ids), tokens, text_of, codes, of_text[text_of]), words)


def lower(spelling: str, language: str) -> str:
    """Put a word in lower case. Turkish has a dotted and a dotless I."""
    dotless = spelling.replace("I", "ı") if language in ("tr", "az") else spelling
    return dotless.replace("İ", "i").lower()


def _split(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    if chunk.isascii() and chunk[:-1].isalpha() and chunk[-1] in ".,;:!?":
        return [chunk[:-1], chunk[-1]]
    if re.fullmatch(r"[a-zA-Z]+(_[a-zA-Z]+)+\W?", chunk):  # job_scheduler is two plain words
        return [word for part in chunk.split("_") for word in _split(part)]
    parts = WHOLE.split(normalise("NFKC", chunk).replace("’", "'"))
    return [word for i, part in enumerate(parts) for word in ([part] if i % 2 else pieces(part))]


def _assign_languages(
    words: list[str], tokens: Ints, text_of: Ints, known: list[str]
) -> tuple[list[str], Ints]:
    """Give each text the list of function words that it matches best, or else the main one."""
    ordinary = english_lexicon() if known[0] == "en" else function_words(known[0])
    codes: list[str] = []
    most, best = np.full(text_of[-1] + 1, -1.0), np.zeros(text_of[-1] + 1, dtype=np.int64)
    for code in dict.fromkeys([*known, *LISTS]):
        grammar = {w for w in function_words(code) if code in known or w not in ordinary}
        is_grammar = np.array([word in grammar and word.isalpha() for word in words])[tokens]
        hits = np.bincount(text_of, is_grammar)
        wins = hits > most
        if code in known or len(set(tokens[is_grammar & wins[text_of]])) >= MIN_FUNCTION_WORDS:
            best[wins], most[wins] = len(codes), hits[wins]
            codes.append(code)
    return codes, best


def _in_usual_case(stream: Tokens, words: list[str]) -> Tokens:
    """Spell a word as it mostly is elsewhere, where its place says nothing of its case.

    That is at the start of a sentence, and in a text typed without capitals.
    """
    spellings, tokens = stream.spellings, stream.tokens
    grammar = function_words(stream.languages[0])
    opens = np.roll(np.array([not spelling[0].isalnum() for spelling in spellings])[tokens], 1)
    firsts = tokens[np.unique(stream.text_of, return_index=True)[1]]
    is_cased = np.array([spelling.istitle() for spelling in spellings])[firsts][stream.text_of]
    seen = np.bincount(tokens[is_cased & ~opens], minlength=len(spellings)).tolist()
    votes: dict[str, tuple[int, str]] = {}
    for spelling, word, count in zip(spellings, words, seen, strict=True):
        vote = (2 * count if spelling == word else count), spelling
        if count and word not in grammar:
            votes[word] = max(votes.get(word, vote), vote)

    ids = {spelling: i for i, spelling in enumerate(spellings)}
    is_plain = np.array([s == w or s[1:].islower() for s, w in zip(spellings, words, strict=True)])
    is_small = np.array([s == w for s, w in zip(spellings, words, strict=True)])
    is_word = np.array(
        [s.istitle() and w not in grammar for s, w in zip(spellings, words, strict=True)]
    )[tokens]
    is_name = is_word & np.roll(is_word, -1)  # General Motors
    is_unknown = (opens & is_plain[tokens] & ~is_name) | (~is_cased & is_small[tokens])
    usual = tokens.copy()
    for number, code in enumerate(stream.languages):
        places = np.flatnonzero(is_unknown & (stream.language_of == number))
        distinct, inverse = np.unique(tokens[places], return_inverse=True)
        cased = (
            votes.get(words[i], (0, ""))[1] or _guess_case(words[i], code)
            for i in distinct.tolist()
        )
        usual[places] = np.array([ids.setdefault(s, len(ids)) for s in cased], np.int64)[inverse]
    return replace(stream, spellings=list(ids), tokens=usual)


def _guess_case(word: str, language: str) -> str:
    """Guess the case of what is no ordinary English word: VPN, London, McCain."""
    if language != "en" or not (word.isascii() and word.isalpha()):
        return word
    if len(word) < 2 or english_lexicon().get(word, "NNP") != "NNP" or word in function_words("en"):
        return word
    if len(word) <= 3 and not re.fullmatch("[^aeiou][aeiou][^aeiou]", word):
        return word.upper()
    forms = word.title(), word.upper(), word[:2].title() + word[2:].title()
    return next((form for form in forms if form in english_lexicon()), word)
