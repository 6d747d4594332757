"""Texts as a stream of words, each with a one-letter tag, so that grammar is a regular expression.

Capitals and # mark words that can name a topic:

    N noun    J adjective    V verb    D past form    G -ing form    R adverb
    # a code such as 404     I an answer such as "none"      T thank

Small letters mark the words of grammar, and a full stop whatever no phrase may cross:

    a auxiliary    b be           c and         d determiner    i intensifier    k back
    l light verb   m more, too    n no          o other         p preposition    s subject
    t to           u particle     x not         h this          w how
    _ an identifier, such as a ticket's number

Only English has a lexicon. In any other language each word that is not one of grammar is an N.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..core.progress import Progress, silent
from ..text.function_words import english_lexicon, function_words
from ..text.tokens import END, Tokens, lower, tokenise
from ..text.words import CLITIC, GRAMMAR_KANA, UNSPACED

MAX_LETTERS = 30  # anything longer is an identifier
TITLES = ("mr", "mrs", "ms", "miss", "dr", "prof", "sir", "president", "herr", "frau")
AFTER_NAME = 0.15  # of a word's uses: a surname is given in full once, and then alone
PENN = {"NN": "N", "JJ": "J", "VBG": "G", "VBD": "D", "VBN": "D", "VB": "V", "RB": "R"}
SUFFIXES = {"ly": "R", "ing": "G", "ed": "D", "ous": "J", "ive": "J", "able": "J", "ful": "J"}
IDENTIFIER = re.compile(r"[_@\\:,]|\d{5}|\d\.|\d\D+\d|\..{4}|\..*\.|^\d+(?:st|nd|rd|th|[ap]m|s)$")
CODE = re.compile(r".{2,4}|\d{3,4}\D|\D{1,6}\d\d?")  # 2FA, 1080p, covid-19
NUMBER_CODE = re.compile(r"(?!19\d\d|20\d\d|[1-46-9]00|\d000)[1-9]\d{2,3}")  # no year or amount
IN_CONTEXT = {
    r"(?<=\.)[NJVDG](?=:)": "o",  # the label of a field, as in "Background:"
    r":": END,
    r"(?<=[VDGlso])k": "u",  # call back
    r"k": "N",  # back pain
    r"(?<=h)N(?!N)": "o",  # this paper, this morning
    r"h": "d",
    r"(?<=\.)n(?=\.)": "I",  # No.
    r"(?<=[dJnp])V|(?<=d)[DG](?![NJG])": "N",  # a long wait
    r"(?<![dJ])[NJ](?=u)": "V",  # top up
    r"(?<=N)V(?=[.p_])": "N",  # ticket update
    r"(?<=[tas.])[NDJ](?=d)|(?<=[as])N|(?<=[^b]x|Jt)N(?!N)|(?<=Jt)D": "V",  # book a table
}


@dataclass(frozen=True, eq=False)
class Tagged(Tokens):
    words: list[str]
    """For each spelling, the same in small letters, unless capitals change its meaning: IT."""
    lemmas: list[str]
    """For each spelling, its dictionary form."""
    tags: str  # (t,)


def tag_texts(
    texts: Sequence[str], languages: Sequence[str], progress: Progress = silent
) -> Tagged:
    """Split texts into words, and tag each. `languages` has the main one first."""
    stream = tokenise(texts, languages, progress)
    spellings, words = stream.spellings, [lower(s, languages[0]) for s in stream.spellings]
    tags = np.empty(len(stream.tokens), dtype="S1")
    for number, code in enumerate(stream.languages):
        places = np.flatnonzero(stream.language_of == number)
        distinct, inverse = np.unique(stream.tokens[places], return_inverse=True)
        grammar, lexicon = function_words(code), english_lexicon() if code == "en" else {}
        tagged = [_tag(spellings[i], words[i], grammar, lexicon) for i in distinct.tolist()]
        tags[places] = np.array(tagged, dtype="S1")[inverse]
    line = END + tags.tobytes().decode()
    for context, tag in IN_CONTEXT.items() if "en" in stream.languages else ():
        line = re.sub(context, tag, line)
    grammar = function_words(languages[0])
    words = [
        s if _is_acronym(s, grammar.get(w)) else w for s, w in zip(spellings, words, strict=True)
    ]
    lemmas = [lemma(word, languages[0]) for word in words]
    return Tagged(**vars(stream), words=words, lemmas=lemmas, tags=line[1:])


@cache
def word_list(name: str) -> tuple[str, ...]:
    """Read a list of this package. `benchmarks/vocabulary.py` writes them from public data."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(line for line in lines if not line.startswith("#"))


def find_proper_nouns(tagged: Tagged) -> np.ndarray:
    """Tell for each spelling whether it is a name: it has a capital or is no ordinary English
    word, and the corpus has no other form of it, such as a plural."""
    forms = list(zip(tagged.spellings, tagged.words, tagged.lemmas, strict=True))
    inflected = {lemma for _, word, lemma in forms if word.isalpha() and word != lemma}
    inflected -= {
        lemma for spelling, _, lemma in forms if spelling.istitle() and lemma in _people()
    }
    is_english = tagged.languages[0] == "en"
    return np.array(
        [
            (spelling[0].isupper() or (is_english and not _is_ordinary(lemma)))
            and lemma not in inflected
            for spelling, _, lemma in forms
        ]
    )


def _is_ordinary(word: str) -> bool:
    """Tell "website", which is newer than Brill's lexicon, from "obama" and "drupal"."""
    from simplemma import is_known, lemmatize

    return word in english_lexicon() or (is_known(word, "en") and lemmatize(word, "en").islower())


@cache
def _people() -> frozenset[str]:
    return frozenset(word_list("people"))


def find_people(tagged: Tagged, is_proper: np.ndarray) -> np.ndarray:
    """Tell for each spelling whether it is a person's name: a listed one, or one that often
    follows a listed name or a title, as "Okafor" does in "Dr. Okafor"."""
    words = [CLITIC.sub("", word) for word in tagged.words]
    is_listed = is_proper & np.array([word in _people() for word in words])
    is_title = np.array([word in TITLES for word in words])
    tokens = tagged.tokens
    is_stop = tokens == tagged.spellings.index(END)
    starts_text = np.diff(tagged.text_of, prepend=-1) > 0
    follows = np.roll((is_listed | is_title)[tokens], 1)
    follows |= np.roll(is_title[tokens], 2) & np.roll(is_stop, 1) & ~starts_text
    following, total = (np.bincount(tokens, w, len(words)) for w in (follows, None))
    return is_listed | (is_proper & (following > AFTER_NAME * total))


def lemma(word: str, language: str) -> str:
    """Return the dictionary form of a word in small letters."""
    import simplemma

    bare = CLITIC.sub("", word).replace("-", "") or word  # e-mail, log-in
    if not (bare.isalpha() and bare.islower()):
        return bare
    try:
        return simplemma.lemmatize(bare, language).lower()
    except ValueError:  # it has no dictionary of this language
        return bare


def _is_acronym(spelling: str, tag: str | None) -> bool:
    """Tell "IT" from "it", by the tag that the word has in small letters."""
    return tag == "o" and 2 <= len(spelling) <= 3 and spelling.isupper()


def _tag(spelling: str, word: str, grammar: dict[str, str], lexicon: dict[str, str]) -> str:
    bare = CLITIC.sub("", word) if "'" in word else word
    if word.endswith("n't"):
        return "x"
    if tag := grammar.get(word) or grammar.get(bare):
        return "N" if _is_acronym(spelling, tag) else tag
    if not bare[:1].isalnum():
        return ":" if bare == ":" and lexicon else END
    if len(bare) > MAX_LETTERS or IDENTIFIER.search(bare):
        return "_"
    if digits := sum(map(str.isdigit, bare)):
        if digits == len(bare):
            return "#" if NUMBER_CODE.fullmatch(bare) else END
        return "N" if CODE.fullmatch(bare) else "_"
    if GRAMMAR_KANA.fullmatch(bare) or (len(bare) == 1 and not UNSPACED.match(bare)):
        return "N" if spelling.isupper() else "o"
    if not lexicon or (spelling.isupper() and bare not in lexicon):
        return "N"
    if penn := lexicon.get(bare):
        tag = PENN.get(penn) or PENN.get(penn[:2], "N")
        is_name = spelling[0].isupper() and lexicon.get(spelling, "").startswith("NNP")
        return "N" if is_name else tag
    if penn := lexicon.get(bare.title()):
        return "J" if penn == "JJ" else "N"
    return next((tag for suffix, tag in SUFFIXES.items() if bare.endswith(suffix)), "N")
