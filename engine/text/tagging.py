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
from importlib.metadata import distribution

import numpy as np

from ..core.arrays import Ints
from ..core.progress import Progress, counting, silent
from ..core.unicode import normalise
from .function_words import function_words
from .words import CLITIC, GRAMMAR_KANA, UNSPACED, pieces

MAX_LETTERS = 30
END = "."
UNCASED = 0.01  # a corpus in which fewer words have a capital was written without them
PENN = {"NN": "N", "JJ": "J", "VBG": "G", "VBD": "D", "VBN": "D", "VB": "V", "RB": "R"}
SUFFIXES = {"ly": "R", "ing": "G", "ed": "D", "ous": "J", "ive": "J", "able": "J", "ful": "J"}
# What ICU would cut apart: addresses, follow-up, A&E, C++, C# and N/A.
WHOLE = re.compile(
    r"(^.*(?:@|://|\\).*$|(?<!\w)(?:[a-zA-Z\d]+(?:[-&][a-zA-Z\d]+)+|[a-zA-Z](?:\+\+|#|/[a-zA-Z]))"
    r"(?!\w))"
)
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
    r"(?<=[tas.])[NDJ](?=d)|(?<=[as])N|(?<=[^b]x|Jt)N(?!N)|(?<=Jt)D": "V",  # book a table
}


@dataclass(frozen=True, eq=False)
class Tagged:
    """The words of all texts in a row. Each text ends in a full stop."""

    spellings: list[str]
    words: list[str]
    """For each spelling, the same in small letters, unless capitals change its meaning: IT."""
    tokens: Ints  # (t,) the spelling of each
    text_of: Ints  # (t,)
    tags: str  # (t,)


def tag_texts(
    texts: Sequence[str], languages: Sequence[str], progress: Progress = silent
) -> Tagged:
    """`languages` has the main one first."""
    ids = {END: 0}

    @cache
    def split(chunk: str) -> list[int]:
        return [ids.setdefault(word, len(ids)) for word in _split(chunk)]

    rows = []
    for text in counting(texts, len(texts), "Finding phrases", progress):
        calm = text.lower() if text.isupper() and " " in text else text
        chunks = calm.replace("\n", f" {END} ").split()
        rows.append([token for chunk in chunks for token in split(chunk)] + [0])
    tokens = np.array([token for row in rows for token in row], dtype=np.int64)
    text_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    tokens = _without_sentence_case(tokens, ids, languages[0])

    spellings = list(ids)
    words = [lower(spelling, languages[0]) for spelling in spellings]
    grammar = {w: t for code in reversed(languages) for w, t in function_words(code).items()}
    lexicon = _english() if "en" in languages else {}
    tags = [_tag(*pair, grammar, lexicon) for pair in zip(spellings, words, strict=True)]
    words = [
        s if t == "N" and w in grammar and s.isupper() else w
        for s, w, t in zip(spellings, words, tags, strict=True)
    ]
    stream = END + np.array(tags, dtype="S1")[tokens].tobytes().decode()
    for context, tag in IN_CONTEXT.items() if lexicon else ():
        stream = re.sub(context, tag, stream)
    if languages[0] == "en" and _is_uncased(tokens, spellings):
        spellings = [_with_capitals(s, t, lexicon) for s, t in zip(spellings, tags, strict=True)]
    return Tagged(spellings, words, tokens, text_of, stream[1:])


def lower(spelling: str, language: str) -> str:
    """Turkish has a dotted and a dotless I."""
    dotless = spelling.replace("I", "ı") if language in ("tr", "az") else spelling
    return dotless.replace("İ", "i").lower()


def _split(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    if re.fullmatch(r"[a-zA-Z]+(_[a-zA-Z]+)+\W?", chunk):  # job_scheduler is two plain words
        return [word for part in chunk.split("_") for word in _split(part)]
    parts = WHOLE.split(normalise("NFKC", chunk).replace("’", "'"))
    return [word for i, part in enumerate(parts) for word in ([part] if i % 2 else pieces(part))]


def _without_sentence_case(tokens: Ints, ids: dict[str, int], language: str) -> Ints:
    """A word that opens a sentence keeps its capital only if it mostly has one elsewhere."""
    opens = np.roll(np.array([not spelling[0].isalnum() for spelling in ids])[tokens], 1)
    elsewhere = np.bincount(tokens[~opens], minlength=2 * len(ids))
    usual = np.arange(len(ids))
    for spelling, i in list(ids.items()):
        if spelling[0].isupper() and spelling[1:].islower():
            small = ids.setdefault(lower(spelling, language), len(ids))
            usual[i] = i if elsewhere[i] > elsewhere[small] else small
    return np.where(opens, usual[tokens], tokens)


def _is_uncased(tokens: Ints, spellings: list[str]) -> bool:
    return bool(np.array([s != s.lower() for s in spellings])[tokens].mean() < UNCASED)


def _with_capitals(word: str, tag: str, lexicon: dict[str, str]) -> str:
    """A guess for a noun that is no ordinary word: VPN, London."""
    if tag not in "NJ" or word in lexicon or not word.isascii() or not word.isalpha():
        return word
    if len(word) <= 3 and not re.fullmatch("[^aeiou][aeiou][^aeiou]", word):
        return word.upper()
    return word.title() if word.title() in lexicon else word


def _tag(spelling: str, word: str, grammar: dict[str, str], lexicon: dict[str, str]) -> str:
    bare = CLITIC.sub("", word) if "'" in word else word
    if word.endswith("n't"):
        return "x"
    if tag := grammar.get(word) or grammar.get(bare):
        is_acronym = tag == "o" and 2 <= len(spelling) <= 3 and spelling.isupper()
        return "N" if is_acronym else tag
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


@cache
def _english() -> dict[str, str]:
    """Brill's lexicon: each word's commonest Penn tag. Importing TextBlob would load NLTK."""
    path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    lines = (line.split(" ") for line in path.read_text("utf-8").splitlines())
    return {parts[0]: parts[1] for parts in lines if len(parts) == 2}
