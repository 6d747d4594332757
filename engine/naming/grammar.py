"""Which runs of tagged words could stand on a slide, and how each is best written."""

import re
from dataclasses import dataclass, fields

import numpy as np

from ..core.arrays import Floats, Ints, distinct
from ..text.function_words import VAGUE
from ..text.words import UNSPACED
from .tagging import Tagged

MAX_WORDS = 4
THING, QUALITY, ACTION, STATEMENT = KINDS = range(4)
NOUNS = "(?:[JNG]?N|N#)"
# The tags of a phrase, with its kind and how well it serves as a name. The first match counts.
GRAMMAR = (
    ("N", THING, 0.42),
    ("G|#", THING, 0.25),
    ("J", QUALITY, 0.3),
    ("V", ACTION, 0.15),
    ("D", QUALITY, 0.15),
    ("I|Ts", STATEMENT, 1.0),
    ("[JN]{1,2}N|[JN]?GN|[JN]?N#|NcN", THING, 1.0),
    ("[JN]{1,2}G|[JN]{3}N|N?DN|GNN|JcJN|m[JN]?N|NcNN", THING, 0.7),
    (f"(?:{NOUNS}|G)[pt]p?{NOUNS}", THING, 0.6),
    ("JcJ|[JR]tVu?|mJ|RD|Ju?pN", QUALITY, 0.9),
    (f"Vu?{NOUNS}|V[JN]NN|[VG]u", ACTION, 0.9),
    (f"V[pt]{NOUNS}|[VD]G|[VD]tV|[VDG]R|Du|D[pt]{NOUNS}", ACTION, 0.6),
    (f"{NOUNS}?a?x[VDGJ]u?|a?x[Vm]?{NOUNS}|n{NOUNS}|{NOUNS}n{NOUNS}|N?Nx|ItV", STATEMENT, 1.0),
    (f"wJ|wtV{NOUNS}?", STATEMENT, 0.5),
    (f"{NOUNS}D", STATEMENT, 0.7),
    (f"{NOUNS}J|{NOUNS}mJ|NDG", STATEMENT, 0.5),
)
ANY_RULE = re.compile("|".join(f"({rule})" for rule, _, _ in GRAMMAR))
CUT_SHORT, CUT_LOOSE = 0.1, 0.5  # a phrase that lacks its last word, and any other part of one
VAGUE_ALONE = 0.3  # "issues" names nothing, and "login issues" does
HALF_LIFE = 30  # a phrase this many words into a text counts half: titles and subjects come first
MAX_ANSWER = 6  # "none" and "thanks" are the point only of a text of so few words and marks
# "Book my flight" and "the app is not working" are counted as a headline would put them.
LEFT_OUT = re.compile(r"i+|(?<=[VDGuptxc])d|(?<=[N#x])b+(?=i*[xDGJm])|(?<=N)_+(?=D)")
ARTICLES = ("a", "an", "the")
SORTS = ("kind", "kinds", "sort", "type")  # "kind of traffic" says no more than "traffic"
# A heading is plural if its word, or its phrase, often is: "Jokes", "Late parcels".
PLURAL_VOTES = 4, 2


@dataclass(frozen=True, eq=False)
class Runs:
    """Occurrences of phrases. Each array has an entry for each."""

    places: Ints  # (r, MAX_WORDS) of its tokens, and then -1
    kinds: Ints
    fits: Floats
    phrases: Ints
    """Equal for the same words, but for their case, an article or the plural of the last."""
    is_plural: np.ndarray

    def at(self, chosen: np.ndarray) -> "Runs":
        return Runs(*(getattr(self, field.name)[chosen] for field in fields(self)))


def find_runs(tagged: Tagged, terms: Ints) -> Runs:
    """Find every run of tokens that fits the grammar, and has no lemma twice."""
    is_kept = np.ones(len(terms), dtype=bool)
    for match in LEFT_OUT.finditer(tagged.tags):
        is_kept[match.start() : match.end()] = False
    kept = np.flatnonzero(is_kept)
    tags, terms = np.frombuffer(tagged.tags.encode(), dtype=np.uint8)[kept], terms[kept]
    words, singulars = (numbers[tagged.tokens[kept]] for numbers in _word_numbers(tagged))
    is_noun, is_break = np.isin(tags, list(b"N#")), np.isin(tags, list(b"._obdl"))
    is_english = (np.array(tagged.languages) == "en")[tagged.language_of[kept]]
    singulars, width = np.where(is_noun, singulars, words), 2 * len(tagged.words)
    starts = np.flatnonzero(~is_break & ((terms < 0) | (terms % 2 == 0)))
    shapes, before = np.zeros((2, len(starts)), dtype=np.int64)
    by_length, total = [], 0
    for length in range(1, MAX_WORDS + 1):
        last = starts + length - 1
        goes_on = ~is_break[last]
        for back in range(1, length):
            goes_on &= (terms[last] < 0) | (terms[last] // 2 != terms[last - back] // 2)
        starts, last, before = starts[goes_on], last[goes_on], before[goes_on]
        shapes = shapes[goes_on] * 256 + tags[last]
        kinds, fits = _rules(shapes, length)
        goes_further = is_noun[last + 1] | ((tags[last + 1] == ord("u")) & (tags[last] == ord("V")))
        fits *= np.where(goes_further, CUT_SHORT if length > 1 else CUT_LOOSE, 1)
        fits *= np.where(is_noun[starts - 1] & is_noun[starts], CUT_LOOSE, 1)
        # "Not" may end a German or a French clause. Anywhere else it belongs to the next word.
        fits[(tags[last] == ord("x")) & (~is_break[last + 1] | is_english[last])] = 0
        numbers = np.unique(before * width + singulars[last], return_inverse=True)[1]
        places = np.full((len(starts), MAX_WORDS), -1, np.int32)
        places[:, :length] = kept[starts[:, None] + np.arange(length)]
        phrases, is_plural = total + len(KINDS) * numbers + kinds, singulars[last] != words[last]
        by_length.append(Runs(places, kinds, fits, phrases, is_plural).at(fits > 0))
        before = np.unique(before * width + words[last], return_inverse=True)[1]
        total += len(KINDS) * len(starts)
    columns = ([getattr(runs, field.name) for runs in by_length] for field in fields(Runs))
    runs = Runs(*map(np.concatenate, columns))
    by_length.clear()  # on a large corpus, this is where a run's memory peaks
    runs.fits[:] *= _prominence(tagged, runs.places)
    return runs


def wordings(tagged: Tagged, runs: Runs) -> tuple[Ints, list[str]]:
    """Return for each phrase the run that is written in its usual way, and that way.

    The phrases must be numbered from 0. Capitals need three quarters of the runs.
    """
    places, tokens = runs.places, tagged.tokens
    numbers = (ARTICLES.index(w) + 1 if w in ARTICLES else 0 for w in tagged.words)
    articles = np.fromiter(numbers, np.int8)
    inner = np.where(np.diff(places) > 1, articles[tokens[places[:, 1:] - 1]], 0)
    variants = np.c_[inner, runs.is_plural] @ (len(ARTICLES) + 1) ** np.arange(MAX_WORDS)
    keys = runs.phrases * (variants.max(initial=0) + 1) + variants
    _, first, forms = np.unique(keys, return_index=True, return_inverse=True)
    plural_votes = np.where(places[:, 1] < 0, *PLURAL_VOTES)
    votes = np.bincount(forms, np.where(runs.is_plural & (runs.kinds == THING), plural_votes, 1))
    ranked = np.lexsort((-votes, runs.phrases[first]))
    usual = ranked[np.unique(runs.phrases[first][ranked], return_index=True)[1]]

    capitals = np.array([sum(map(str.isupper, spelling)) for spelling in tagged.spellings])[tokens]
    of_runs = np.zeros(len(places), np.int64)
    for at in places.T:  # a word at a time, to save memory
        of_runs += np.where(at >= 0, capitals[at], 0)
    order = np.lexsort((of_runs, forms))
    counts = np.bincount(forms)
    shown = order[(counts.cumsum() - counts + counts // 4)[usual]]
    spelt = np.full((len(shown), 2 * MAX_WORDS - 1), -1)
    spelt[:, ::2] = np.where(places[shown] >= 0, tokens[places[shown]], -1)
    spelt[:, 1::2] = np.where(inner[shown] > 0, tokens[places[shown, 1:] - 1], -1)
    return shown, [written([tagged.spellings[t] for t in row if t >= 0]) for row in spelt.tolist()]


def written(words: list[str]) -> str:
    """Join words, with no space in a script that has none, and no l' before or 's after."""
    text = re.sub(r"^\w{1,4}'(?=\w{3})", "", words[0]) if "'" in words[0] else words[0]
    for word in words[1:]:
        text += word if UNSPACED.match(text[-1]) and UNSPACED.match(word) else f" {word}"
    return text.removesuffix("'s")


def _word_numbers(tagged: Tagged) -> tuple[Ints, Ints]:
    """Return for each spelling the number of its word, and that of its English singular."""
    is_english = tagged.languages[0] == "en"
    forms = zip(tagged.words, tagged.lemmas, strict=True)
    singulars = [lemma if is_english and word.endswith("s") else word for word, lemma in forms]
    words, numbers = np.split(distinct([*tagged.words, *singulars])[1], 2)
    return words, numbers


def _rules(shapes: Ints, length: int) -> tuple[Ints, Floats]:
    """Return the kind and the fit of each shape, whose bytes are tags."""
    seen, shape_of = np.unique(shapes, return_inverse=True)
    kinds, fits = np.zeros(len(seen), dtype=np.int8), np.zeros(len(seen))
    for i, shape in enumerate(seen.tolist()):
        if match := ANY_RULE.fullmatch(shape.to_bytes(length).decode()):
            _, kinds[i], fits[i] = GRAMMAR[(match.lastindex or 0) - 1]
    return kinds[shape_of], fits[shape_of]


def _prominence(tagged: Tagged, places: Ints) -> Floats:
    """Weigh each run: less late in its text, as a vague word alone, or as a fragment."""
    first, last = places[:, 0], places.max(axis=1)
    lengths = np.bincount(tagged.text_of)
    texts, tags = tagged.text_of[first], np.frombuffer(tagged.tags.encode(), dtype=np.uint8)
    weights = HALF_LIFE / (HALF_LIFE + first - (lengths.cumsum() - lengths)[texts])
    is_vague = np.array([word in VAGUE for word in tagged.words])[tagged.tokens]
    is_aside = np.isin(tags[first], list(b"IT")) & (lengths[texts] > MAX_ANSWER + 1)
    weights[(is_vague[first] & (is_vague[last] | (tags[first] == ord("V")))) | is_aside] *= (
        VAGUE_ALONE
    )
    is_sort, is_of, is_by = (
        np.array([word in some for word in tagged.words])[tagged.tokens]
        for some in (SORTS, ("of",), ("by",))
    )
    weights[is_sort[first] & is_of[first + 1]] *= CUT_SHORT
    weights[(tags[last] == ord("D")) & is_by[last + 1]] *= CUT_SHORT  # film directed by
    return weights
