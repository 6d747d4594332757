"""The phrases of a corpus that could stand on a slide, and the stems of its words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, distinct
from ..core.progress import Progress, silent
from .function_words import VAGUE
from .tagging import Tagged, tag_texts
from .words import CLITIC, UNSPACED

MAX_CHARACTERS = 1000  # of each text: an article says early what it is about
MAX_WORDS = 4
THING, QUALITY, ACTION, STATEMENT = range(4)
NOUNS = "(?:[JNG]?N|N#)"
# The tags of a phrase, with its kind and how well it serves as a name. The first match counts.
GRAMMAR = (
    ("N", THING, 0.45),
    ("G|#", THING, 0.25),
    ("J", QUALITY, 0.33),
    ("V", ACTION, 0.15),
    ("D", QUALITY, 0.15),
    ("I|Ts", STATEMENT, 1.0),
    ("[JN]{1,2}N|[JN]?GN|[JN]?N#|NcN", THING, 1.0),
    ("[JN]{1,2}G|[JN]{3}N|N?DN|GNN|JcJN|m[JN]?N|NcNN", THING, 0.7),
    (f"(?:{NOUNS}|G)[pt]p?{NOUNS}", THING, 0.6),
    ("JcJ|[JR]tVu?|mJ|RD|Ju?pN", QUALITY, 0.9),
    (f"Vu?{NOUNS}|V[JN]NN|[VG]u", ACTION, 0.9),
    (f"V[pt]{NOUNS}|[VD]G|[VD]tV|[VDG]R|Du|D[pt]{NOUNS}", ACTION, 0.6),
    (f"{NOUNS}?a?x[VDGJ]u?|a?x[Vm]{NOUNS}|n{NOUNS}|{NOUNS}n{NOUNS}|ItV", STATEMENT, 1.0),
    (f"wJ|wtV{NOUNS}?", STATEMENT, 0.6),
    (f"{NOUNS}D", STATEMENT, 0.7),
    (f"{NOUNS}J|{NOUNS}mJ|NDG", STATEMENT, 0.5),
)
CUT_SHORT, CUT_LOOSE = 0.1, 0.5  # a phrase that lacks its last word, and any other part of one
VAGUE_ALONE, PROPER_NAME = 0.3, 0.55
HALF_LIFE = 30  # a phrase this many words into a text counts half: titles and subjects come first
MAX_ANSWER = 6  # "none" and "thanks" are the point only of a text of so few words and marks
# "Book a flight" and "the app is not working" are counted as a headline would put them.
LEFT_OUT = re.compile(r"i+|(?<=[VDGuptxc])d|(?<=[N#x])b+(?=i*[xDGJm])|(?<=N)_+(?=D)")
NEGATED = re.compile(r"[xn][abdilmt]{0,3}[NJVDG]")


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix of texts by columns, in the form that the cache stores."""

    data: Floats
    indices: Ints
    indptr: Ints
    width: int

    @cached_property
    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), (len(self.indptr) - 1, self.width))


@dataclass(frozen=True, eq=False)
class Phrases:
    """Rows are the distinct texts in alphabetical order, so the order of a file does not matter.

    A sense is a stem, plain or negated: twice the stem's number, plus one after "not".
    """

    languages: tuple[str, ...]
    stems: tuple[str, ...]
    wordings: tuple[str, ...]
    kinds: Ints  # (phrases,)
    senses: Ints  # (phrases, MAX_WORDS) -1 for a word of grammar, or for none
    has_sense: Sparse  # (texts, senses) 1 or 0
    has_phrase: Sparse  # (texts, phrases) how well it serves as a name there, from 0 to 1
    text_of: Ints  # (n,) the row of each document

    @cached_property
    def documents(self) -> Ints:
        """The first document of each row."""
        return np.unique(self.text_of, return_index=True)[1]

    @cached_property
    def stem_numbers(self) -> dict[str, int]:
        return {stem: i for i, stem in enumerate(self.stems)}

    def stems_in(self, text: str) -> list[int]:
        """The numbers of those stems of a text that the corpus has too."""
        stems, senses = find_senses(tag_texts([text], self.languages), self.languages[0])
        found = (stems[sense // 2] for sense in senses[senses >= 0].tolist())
        return [self.stem_numbers[stem] for stem in found if stem in self.stem_numbers]


def find_phrases(
    texts: Sequence[str], languages: Sequence[str], progress: Progress = silent
) -> Phrases:
    """Every run of words that fits the grammar and stands in two documents or more."""
    copies = Counter(texts)
    row = {text: i for i, text in enumerate(sorted(copies))}
    tagged = tag_texts([opening(text) for text in row], languages, progress)
    stems, senses = find_senses(tagged, languages[0])
    topical = senses >= 0
    has_sense = _sparse(np.ones(topical.sum()), tagged.text_of[topical], senses[topical], len(row))

    kept = np.ones(len(senses), dtype=bool)
    for match in LEFT_OUT.finditer(tagged.tags):
        kept[match.start() : match.end()] = False
    tags = np.frombuffer(tagged.tags.encode(), dtype=np.uint8)[kept]
    tokens, senses, text_of = tagged.tokens[kept], senses[kept], tagged.text_of[kept]
    starts, lengths, kinds, fits, phrases = _runs(tags, distinct(tagged.words)[1][tokens], senses)

    firsts = np.searchsorted(text_of, np.arange(len(row) + 1))
    fits *= HALF_LIFE / (HALF_LIFE + starts - firsts[text_of[starts]])
    is_vague = np.isin(tagged.words, VAGUE.split())[tokens]
    is_aside = np.isin(tags, list(b"IT")) & (np.diff(firsts)[text_of] > MAX_ANSWER + 1)
    fits[(is_vague[starts] & (lengths == 1)) | is_aside[starts]] *= VAGUE_ALONE
    is_name = np.array([s.istitle() and s.isalpha() for s in tagged.spellings])[tokens]
    fits[is_name[starts]] *= PROPER_NAME
    fits[is_name[starts + lengths - 1] & (lengths > 1)] *= PROPER_NAME

    repeated = np.array([copies[text] > 1 for text in row])[text_of[starts]]
    holders = np.unique(phrases * len(row) + text_of[starts]) // len(row)
    recurs = np.bincount(holders)[phrases] + repeated > 1
    starts, lengths, kinds, fits = starts[recurs], lengths[recurs], kinds[recurs], fits[recurs]
    phrases = np.unique(phrases[recurs], return_inverse=True)[1]

    # A phrase is written with capitals only if three quarters of its occurrences have them.
    capitals = np.r_[0, np.array([sum(map(str.isupper, s)) for s in tagged.spellings])[tokens]]
    capitals, counts = capitals.cumsum(), np.bincount(phrases)
    order = np.lexsort((capitals[starts + lengths] - capitals[starts], phrases))
    shown = order[counts.cumsum() - counts + counts // 4]
    places = np.minimum(starts[shown, None] + np.arange(MAX_WORDS), len(tokens) - 1)
    spelt = zip(tokens[places].tolist(), lengths[shown].tolist(), strict=True)
    return Phrases(
        tuple(languages),
        tuple(stems),
        tuple(_written([tagged.spellings[t] for t in words[:n]]) for words, n in spelt),
        kinds[shown],
        np.where(np.arange(MAX_WORDS) < lengths[shown, None], senses[places], -1),
        has_sense,
        _sparse(fits, text_of[starts], phrases, len(row)),
        np.array([row[text] for text in texts]),
    )


def opening(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS].rsplit(" ", 1)[0]


def find_senses(tagged: Tagged, language: str) -> tuple[list[str], Ints]:
    """The stems, and the sense of each token, which is -1 for a word of grammar."""
    import Stemmer

    bare = [CLITIC.sub("", word) if "'" in word else word for word in tagged.words]
    try:
        stemmed = Stemmer.Stemmer(language, 0).stemWords(bare)
    except KeyError:  # Snowball has no rules for this language
        stemmed = bare
    known = set(stemmed) - {"us"}  # Snowball makes "buse" of "buses"
    stemmed = [s[:-1] if s.endswith("use") and s[:-1] in known else s for s in stemmed]
    first, stem_of = distinct(stemmed)
    senses = 2 * stem_of[tagged.tokens]
    senses[[match.end() - 1 for match in NEGATED.finditer(tagged.tags)]] += 1
    is_topical = np.isin(np.frombuffer(tagged.tags.encode(), np.uint8), list(b"NJVDGR#IT"))
    return [stemmed[i] for i in first], np.where(is_topical, senses, -1)


def _runs(tags: Ints, words: Ints, senses: Ints) -> tuple[Ints, Ints, Ints, Floats, Ints]:
    """Each run of tokens that fits the grammar: start, length, kind, fit, and phrase's number."""
    is_noun, is_break = np.isin(tags, list(b"N#")), np.isin(tags, list(b"._obdl"))
    starts = np.flatnonzero(~is_break & ((senses < 0) | (senses % 2 == 0)))
    shapes, runs = np.zeros((2, len(starts)), dtype=np.int64)
    found, total = [], 0
    for length in range(1, MAX_WORDS + 1):
        last = starts + length - 1
        goes_on = ~is_break[last]
        for before in range(1, length):  # no stem comes twice
            goes_on &= (senses[last] < 0) | (senses[last] // 2 != senses[last - before] // 2)
        starts, last = starts[goes_on], last[goes_on]
        shapes = shapes[goes_on] * 256 + tags[last]
        runs = np.unique(runs[goes_on] * (words.max() + 1) + words[last], return_inverse=True)[1]
        seen, shape_of = np.unique(shapes, return_inverse=True)
        rules = np.array([_rule(int(shape).to_bytes(length).decode()) for shape in seen])
        kinds, fits = rules.reshape(-1, 2)[shape_of].T
        goes_further = is_noun[last + 1] | ((tags[last + 1] == ord("u")) & (tags[last] == ord("V")))
        fits *= np.where(goes_further, CUT_SHORT if length > 1 else CUT_LOOSE, 1)
        fits *= np.where(is_noun[starts - 1] & is_noun[starts], CUT_LOOSE, 1)
        kinds = kinds.astype(np.int64)
        columns = starts, np.full(len(starts), length), kinds, fits, total + 4 * runs + kinds
        found.append([column[fits > 0] for column in columns])
        total += 4 * len(runs)
    return tuple(map(np.concatenate, zip(*found, strict=True)))  # type: ignore[return-value]


def _rule(shape: str) -> tuple[int, float]:
    return next(((kind, fit) for tags, kind, fit in GRAMMAR if re.fullmatch(tags, shape)), (0, 0.0))


def _written(words: list[str]) -> str:
    """With no space in a script that has none, and no l' before or 's after."""
    text = re.sub(r"^\w{1,4}'(?=\w{3})", "", words[0]) if "'" in words[0] else words[0]
    for word in words[1:]:
        text += word if UNSPACED.match(text[-1]) and UNSPACED.match(word) else f" {word}"
    return text.removesuffix("'s")


def _sparse(values: Floats, rows: Ints, columns: Ints, height: int) -> Sparse:
    """Of several values for one cell, the highest stands."""
    width = int(columns.max(initial=0)) + 1
    cells, cell_of = np.unique(rows * width + columns, return_inverse=True)
    highest = np.zeros(len(cells), dtype=np.float32)
    np.maximum.at(highest, cell_of, values.astype(np.float32))
    indptr = np.searchsorted(cells // width, np.arange(height + 1)).astype(np.int32)
    return Sparse(highest, (cells % width).astype(np.int32), indptr, width)
