"""Lines and sentences that recur across texts which have nothing else in common."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from .cuts import Cut

MIN_TEXTS = 5
LONG = 7  # words: people seldom write the same sentence of this length by chance
LINE_SHARE, SHORT_SHARE = 0.003, 0.03  # of the texts: for a short line, and for part of a line
MAX_ALONE = 0.2  # of a sentence's rows; the odd mail is nothing but its disclaimer
COMPARED, BACKGROUND, WORDS_COMPARED = 60, 600, 60

_PART = re.compile(
    r"[^\s|](?:[^\n.!?:|。！？：\]]++|[.!?]++(?=[^\s.!?])|:(?=[\d/]))*+[.!?:。！？：\]]*+"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r" [A-Z][\w'’-]*+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_OPINION = re.compile(
    r"\b(?:i|was|were|is|are|not|no|very|too|so|good|great|excellent|bad|poor|love|nice|friendly"
    r"|helpful|recommend\w*|disappoint\w*|terrible|awful|slow|fast|quick|rude|late|broken|never)\b"
)

Vector = dict[str, float]


class Part(NamedTuple):
    """A line, a sentence, or the label before a colon."""

    start: int
    end: int
    key: str
    """Its words in lower case, without numbers and, if it is long, without names."""


def parts(text: str) -> list[Part]:
    found = ((match, _key(match[0])) for match in _PART.finditer(text))
    return [Part(*match.span(), key) for match, key in found if key]


def _key(part: str) -> str:
    words = _LETTERS.findall(_NAME.sub(" ", part).lower())
    return " ".join(words if len(words) >= LONG else _LETTERS.findall(part.lower()))


def _is_long(key: str) -> bool:
    return key.count(" ") + 1 + len(_UNSPACED.findall(key)) // 2 >= LONG


def boilerplate(text: str, keys: frozenset[str], own: list[Part] | None = None) -> Iterator[Cut]:
    """A long one is also found at the end of a sentence that lacks its full stop."""
    if not keys:
        return
    endings = _endings(keys)
    for start, end, key in parts(text) if own is None else own:
        if key in keys:
            yield start, end, " "
            continue
        for known in endings.get(key[-20:], ()):
            if key.endswith(" " + known):
                words = list(_LETTERS.finditer(text, start, end))
                wanted = known.split()
                for word in reversed(words):  # the key may lack names that the text has
                    if word[0].lower() == wanted[-1] and wanted.pop() and not wanted:
                        yield word.start(), end, " "
                        break


@lru_cache(maxsize=8)
def _endings(keys: frozenset[str]) -> dict[str, list[str]]:
    endings: dict[str, list[str]] = defaultdict(list)
    for key in sorted(filter(_is_long, keys)):
        if len(endings[key[-20:]]) < 8:
            endings[key[-20:]].append(key)
    return dict(endings)


def find_boilerplate(rows: Mapping[str, int], split: Mapping[str, list[Part]]) -> tuple[str, ...]:
    """The keys, given each distinct text's number of rows and its parts, in any order."""
    counts = Counter(key for own in split.values() if len(own) > 1 for key in {p.key for p in own})
    common = {key for key, count in counts.items() if count >= MIN_TEXTS}
    if not common:
        return ()
    texts = sorted(rows, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
    hosts: dict[str, list[tuple[str, Part]]] = defaultdict(list)
    alone: Counter[str] = Counter()
    for text in texts:
        rarest = min((counts[part.key] for part in split[text]), default=0)
        for key, part in {p.key: p for p in split[text] if p.key in common}.items():
            if 3 * rarest <= counts[key] or rarest == 1:
                hosts[key].append((text, part))
            else:  # it is the text, or part of a text that recurs whole
                alone[key] += rows[text]

    def rest(text: str) -> set[str]:
        keys = [part.key for part in split[text] if part.key not in common]
        return set(_tokens(" ".join(keys[:WORDS_COMPARED]))[:WORDS_COMPARED])

    are_related = _relatedness(texts[:BACKGROUND], rest)
    return tuple(
        key
        for key, own in sorted(hosts.items())
        if _is_clutter(key, own, alone[key], len(texts))
        and not are_related([text for text, _ in own[:COMPARED]])
    )


def _tokens(words: str) -> list[str]:
    return _UNSPACED.sub(r" \g<0> ", words).split()


def _is_clutter(key: str, hosts: list[tuple[str, Part]], alone: int, n: int) -> bool:
    """The shorter it is, and the less set apart, the more evidence it needs."""
    if len(hosts) < MIN_TEXTS or alone > MAX_ALONE * (alone + len(hosts)):
        return False
    if _is_long(key):
        return True

    def mostly(test: Callable[[str, Part], bool]) -> bool:
        return sum(test(*host) for host in hosts) >= 0.8 * len(hosts)

    if mostly(lambda text, part: text[part.end - 1] in ":：?？]" and part.end < len(text)):
        return len(hosts) >= SHORT_SHARE * n  # a prompt
    if _OPINION.search(key):
        return False
    if mostly(_is_later_line):
        return len(hosts) >= LINE_SHARE * n
    at_edge = mostly(lambda text, part: part.start == 0 or "\n" in text[: part.start][-80:])
    at_edge = at_edge or mostly(lambda text, part: len(text) - part.end < 200 and part.start > 0)
    return at_edge and not alone and len(hosts) >= SHORT_SHARE * n


def _is_later_line(text: str, part: Part) -> bool:
    """A first line is often a title, and titles recur."""
    before = text[max(0, part.start - 4) : part.start].rstrip(" ")
    after = text[part.end : part.end + 4].lstrip(" ")
    return before.endswith(("\n", "|")) and after[:1] in ("", "\n", "|")


def _relatedness(
    background: list[str], words_of: Callable[[str], set[str]]
) -> Callable[[list[str]], bool]:
    """A test of whether some texts share far more words than texts at random do."""
    frequency = Counter(word for text in background for word in words_of(text))

    @lru_cache(maxsize=20_000)
    def vector(text: str) -> Vector:
        n = len(background) + 2
        weights = {word: math.log(n / (frequency[word] + 1)) for word in sorted(words_of(text))}
        norm = math.hypot(*weights.values())
        return {word: weight / norm for word, weight in weights.items()}

    usual = _mean_cosine(map(vector, background))
    return lambda texts: _mean_cosine(map(vector, texts)) > 2 * usual + 0.1 / len(texts)


def _mean_cosine(vectors: Iterable[Vector]) -> float:
    """Over all pairs of unit vectors, from the length of their sum."""
    total: Vector = defaultdict(float)
    n = 0
    for vector in filter(None, vectors):
        n += 1
        for word, weight in vector.items():
            total[word] += weight
    return (sum(x * x for x in total.values()) - n) / (n * (n - 1)) if n > 1 else 0
