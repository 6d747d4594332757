"""Boilerplate: wording that a program pasted into many texts, such as a form's prompts.

That many texts hold a sentence is not enough, since many people may have written it. It must also
have nothing to do with the texts that hold it, and show several signs of a template.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..function_words import function_words
from ..words import UNSPACED
from .contacts import LETTERS
from .cuts import Cut
from .signatures import FIRST_PERSON

MIN_TEXTS = 5  # fewer do not shape a cluster
SENTENCE_WORDS = 7  # people often write the same shorter phrase by chance
MIN_SHORT_SHARE = 0.01  # of the texts, for such a phrase
MAX_ALONE = 0.2  # of its rows: a real answer is often a whole text, and a blank form at times
TOGETHER = 0.8  # of the texts that hold either of two parts, for both to be of one template
MIN_SIGNS = 3  # a real sentence may well show two, such as a line to itself and rare words
LONG_WORDS = 12  # longer than nearly all the sentences that people repeat
COMMON_SHARE = 0.6  # of the texts: more than ever agree word for word
MAX_RUN_ON = 240  # characters that are searched for a part with no punctuation beside it
SAMPLE_HOSTS, SAMPLE_TEXTS, SAMPLE_WORDS = 60, 600, 60  # enough for a mean similarity
OPENING = "^"  # before the key of a prompt that runs into its answer with no colon

# Projects store keys, so a change to these three patterns or to `_key` changes what they clean.
_PART = re.compile(
    r"""[^\s|;*=~_-]
    (?:[^\n.!?:;|。！？：\]*=~_-]++ | [.!?]++(?=[^\s.!?;]) | :(?=[\d/]) | [*=~_-](?![*=~_-]))*+
    [.!?:;。！？：\]]*+""",
    re.X,
)
_NAME = re.compile(r"[ (][A-Z][\w'’-]*+")
_ENDS_IN_NAME = re.compile(r" (?:from|by) [A-Z][a-z]++ [A-Z][a-z]++\s*+$")
# What goes with a part: its dash or its rule of stars, and the number in a form's field.
_BEFORE = re.compile(r"(?:(?<=[\w.!?]) [-–—|]|[*=~_-]{2,}) *$")
_AFTER = re.compile(r" ?[*=~_-]{2,}+|[ #]{0,3}\d(?:[^\w\n]|\d){0,40}+$", re.M)
_AFTER_OPENING = re.compile(r"\S*+(?: [^\w\s]++(?= ))*+")
_NEW_SENTENCE = re.compile(r"(?<=[^\s.!?:]) (?=(?:I\b|[A-Z][a-z]*+)[\w'’]*+ (?:[a-z]|I\b))")
# A notice speaks of the message that carries it, where a person speaks of their subject.
_ABOUT_THE_MESSAGE = re.compile(
    r"\b(?:(?:this|new|external) (?:e ?mail|message)|diese (?:nachricht|e mail)|ce message"
    r"|este (?:mensaje|correo)|sender|addressee|recipient|for viruses|to unsubscribe|do not reply"
    r"|rights reserved|disclaimer|before printing|^(?:your )?message$|follow us"
    r"|^(?:sent|submitted|posted|translated|generated|powered) (?:by|via|from|through|using))\b",
    re.M,
)
_ADDRESSES_READER = re.compile(r"\b(?:you|your|we|us)\b")


class Part(NamedTuple):
    """A line, a sentence, or the label before a colon."""

    start: int
    end: int
    key: str
    """Its words in lower case, without numbers and, if it is long, without names."""


Host = tuple[str, Part]
"""A text, and a recurring part of it."""


def split_parts(text: str) -> list[Part]:
    return [Part(*match.span(), key) for match in _PART.finditer(text) if (key := _key(match[0]))]


def _key(part: str) -> str:
    words = LETTERS.findall(_NAME.sub(" ", part).lower())
    if 3 <= len(words) < SENTENCE_WORDS and _ENDS_IN_NAME.search(part):
        return " ".join([*words, "someone"])
    is_enough = len(words) >= (3 if part.endswith(":") else SENTENCE_WORDS)
    return " ".join(words if is_enough else LETTERS.findall(part.lower()))


def _length(key: str) -> int:
    """Count words, at two characters each in scripts without spaces."""
    return key.count(" ") + 1 + len(UNSPACED.findall(key)) // 2


def boilerplate(keys: frozenset[str], text: str) -> Iterator[Cut]:
    """Cut the parts with these keys, also where one runs on from a sentence with no full stop."""
    if not keys:
        return
    last_words, has_openings = _index(keys)
    opening = ""
    for word in LETTERS.finditer(text, 0, MAX_RUN_ON) if has_openings else ():
        opening += (" " if opening else OPENING) + word[0].lower()
        if opening in keys and (rest := _AFTER_OPENING.match(text, word.end())):
            yield 0, rest.end(), " "
    for start, end, key in split_parts(text):
        if key in keys:
            yield _with_trimmings(text, start, end)
        elif not last_words.isdisjoint(LETTERS.findall(text[start:end][-40:].lower())[-3:]):
            for first in range(max(start + 1, end - MAX_RUN_ON), end):
                if text[first - 1] == " " and (ending := _key(text[first:end])) in keys:
                    if _length(ending) >= (3 if text[first].isupper() else SENTENCE_WORDS):
                        yield _with_trimmings(text, first, end)
                    break


@lru_cache(maxsize=8)
def _index(keys: frozenset[str]) -> tuple[frozenset[str], bool]:
    """Return the last words of the longer keys, and whether any key is an opening."""
    last_words = frozenset(key.rpartition(" ")[2] for key in keys if key.count(" ") > 1)
    return last_words, any(key.startswith(OPENING) for key in keys)


def _with_trimmings(text: str, start: int, end: int) -> Cut:
    before, after = _BEFORE.search(text, max(0, start - 20), start), _AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end, " "


def find_boilerplate(rows: Mapping[str, int]) -> tuple[str, ...]:
    """Return the keys of a corpus's boilerplate, given the number of rows of each distinct text."""
    texts = sorted(rows, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
    parts = {text: split_parts(text) for text in texts}
    hosts = _recurring(parts, rows) | _openings(texts)
    if not hosts:
        return ()

    def written(text: str) -> list[str]:
        """Return the words of a text without its recurring parts."""
        keys = " ".join(part.key for part in parts[text] if part.key not in hosts)
        return UNSPACED.sub(r" \g<0> ", keys).split()

    vocabulary = Counter(word for text in texts for word in set(written(text)))
    background = [set(written(text)[:SAMPLE_WORDS]) for text in texts[:SAMPLE_TEXTS]]
    keys = []
    for template in _templates(hosts, parts):
        samples = [hosts[key][:SAMPLE_HOSTS] for key in template]
        share = len(hosts[template[0]]) / len(texts)
        if _count_signs(samples, share, vocabulary) >= MIN_SIGNS:
            shared = set(LETTERS.findall(" ".join(template)))
            sample = [set(written(text)[:SAMPLE_WORDS]) - shared for text, _ in samples[0]]
            keys += [] if _are_related(sample, background) else template
    return tuple(sorted(keys))


def _recurring(parts: Mapping[str, list[Part]], rows: Mapping[str, int]) -> dict[str, list[Host]]:
    """Find the parts that many texts hold beside something rarer, and that are seldom alone."""
    counts = Counter(key for split in parts.values() for key in {part.key for part in split})
    hosts: dict[str, list[Host]] = defaultdict(list)
    alone: Counter[str] = Counter()
    for text, split in parts.items():
        rarest = min((counts[part.key] for part in split), default=0)
        for key, part in {p.key: p for p in split if counts[p.key] >= MIN_TEXTS}.items():
            if 3 * rarest <= counts[key]:
                hosts[key].append((text, part))
            else:  # it is the text, or part of a text that recurs whole
                alone[key] += rows[text]
    return {
        key: holders
        for key, holders in hosts.items()
        if len(holders) >= MIN_TEXTS and alone[key] <= MAX_ALONE * (alone[key] + len(holders))
    }


def _openings(texts: Collection[str]) -> dict[str, list[Host]]:
    """Find the words that open many texts and run into many different sentences."""
    heads = Counter(text[:12] for text in texts)
    hosts: dict[str, list[Host]] = defaultdict(list)
    for text in (text for text in texts if heads[text[:12]] >= MIN_TEXTS):
        if (first := _PART.match(text)) and (gap := _NEW_SENTENCE.search(first[0][:MAX_RUN_ON])):
            key = OPENING + " ".join(LETTERS.findall(text[: gap.start()].lower()))
            hosts[key].append((text, Part(0, gap.start(), key)))
    return {
        key: holders
        for key, holders in hosts.items()
        if len({text[part.end :].split()[0] for text, part in holders}) >= MIN_TEXTS
    }


def _templates(hosts: Mapping[str, list[Host]], parts: Mapping[str, list[Part]]) -> list[list[str]]:
    """Group the keys that are seldom seen apart, such as the sentences of one notice."""
    import networkx as nx

    sequences = ([part.key for part in split if part.key in hosts] for split in parts.values())
    pairs = Counter(pair for sequence in sequences for pair in set(pairwise(sequence)))
    graph = nx.empty_graph(hosts)
    graph.add_edges_from(
        (a, b)
        for (a, b), count in pairs.items()
        if count >= TOGETHER * max(len(hosts[a]), len(hosts[b]))
    )
    return [sorted(keys) for keys in nx.connected_components(graph)]


def _count_signs(samples: Sequence[list[Host]], share: float, vocabulary: Counter[str]) -> int:
    """Count the signs that a program wrote these parts. The surer ones count for more."""
    spelt = [LETTERS.findall(text[p.start : p.end].lower()) for text, p in (s[0] for s in samples)]
    phrases = list(map(" ".join, spelt))  # with the capitalised words, which long keys lack
    wording, length = "\n".join(phrases), sum(map(_length, phrases))
    if FIRST_PERSON.search(wording) or (length < SENTENCE_WORDS and share < MIN_SHORT_SHARE):
        return 0

    def usually(test: Callable[[str, Part], object]) -> bool:
        return any(2 * sum(bool(test(*host)) for host in hosts) > len(hosts) for hosts in samples)

    content = set(LETTERS.findall(wording)) - set(function_words("en"))
    # Where it ran on from an unfinished sentence, its own words were counted as written.
    unused = [word for word in content if vocabulary[word] <= len(samples[0]) // 20]
    is_prompt = usually(_is_prompt)
    return (
        usually(_fills_line)
        + usually(lambda text, part: re.search(r"\n\s*\n\s*$|[-_=*>] ?\n?$", _before(text, part)))
        + (length >= LONG_WORDS)
        + (sum(_length(phrase) >= 3 for phrase in phrases) > 1)
        + (len(unused) >= max(4, 0.6 * len(content)))
        + 2 * (share >= COMMON_SHARE)
        + (is_prompt and bool(_ADDRESSES_READER.search(wording)))
        + 2 * is_prompt
        + 3 * usually(_is_label)
        + 2 * bool(_ABOUT_THE_MESSAGE.search(wording))
        + 2 * usually(lambda text, part: "\f" in text[: part.start])  # below a signature
    )


def _before(text: str, part: Part) -> str:
    return text[max(0, part.start - 6) : part.start]


def _fills_line(text: str, part: Part) -> bool:
    """Test whether a part begins a later line, or is the whole of the first."""
    ends_line = text[part.end : part.end + 2].lstrip(" \r").startswith("\n")
    return "\n" in _before(text, part).rstrip(" >")[-1:] or (part.start == 0 and ends_line)


def _is_prompt(text: str, part: Part) -> bool:
    """Test for a question at the start of a line, with its answer after it."""
    asks = text[part.end - 1] in "?？" or part.key.startswith(OPENING)
    return asks and _before(text, part)[-1:] in ("", "\n") and part.end < len(text.rstrip())


def _is_label(text: str, part: Part) -> bool:
    """Test for a form's label. One or two words, as in "Parking: awful", are the writer's."""
    label, rest = text[part.start : part.end], text[part.end : part.end + 8]
    has_id = re.search(r"\d{4}", label + rest)
    is_field = label[-1] in ":：]" and rest[:2] not in ("", ' "', " “")
    return is_field and (_length(part.key) >= 3 or bool(has_id))


def _are_related(sample: list[set[str]], background: list[set[str]]) -> bool:
    """Test whether texts share twice as much wording as texts drawn at random, beyond chance."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    sample, background = list(filter(None, sample)), list(filter(None, background))
    if len(sample) < 2 or len(background) < 2:
        return True
    weights = TfidfVectorizer(analyzer=sorted).fit(background + sample)
    weights.idf_ = weights.idf_ - 0.99  # so that a word that every text has counts for nothing

    def mean_cosine(texts: list[set[str]]) -> float:
        total, n = weights.transform(texts).sum(axis=0), len(texts)
        return float((total @ total.T).item() - n) / (n * (n - 1))

    return mean_cosine(sample) > 2 * mean_cosine(background) + 0.1 / len(sample)
