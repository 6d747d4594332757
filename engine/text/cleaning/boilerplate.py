"""Lines and sentences that recur across texts which have nothing else in common."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .cuts import Cut
from .openings import MARK, find_openings, opening
from .related import UNSPACED, relatedness, tokens

MIN_TEXTS = 5
LONG = 7  # words: people seldom write the same sentence of this length by chance
LINE_SHARE, SHORT_SHARE = 0.003, 0.03  # of the texts: for a short line, and for part of a line
MAX_ALONE = 0.2  # of a sentence's rows; the odd mail is nothing but its disclaimer
TOGETHER = 0.7  # of the texts that have either of two neighbours
MAX_JOINED = 240  # characters
COMPARED, BACKGROUND, WORDS_COMPARED = 60, 600, 60

_PART = re.compile(
    r"""[^\s|;*=~_-]
    (?:[^\n.!?:;|。！？：\]*=~_-]++ | [.!?]++(?=[^\s.!?;]) | :(?=[\d/]) | [*=~_-](?![*=~_-]))*+
    [.!?:;。！？：\]]*+""",
    re.X,
)
# What goes with a part: its dash or its rule of stars, and the number in a form's field.
_BEFORE = re.compile(r"(?:(?<=[\w.!?]) [-–—|]|[*=~_-]{2,}) *$")
_AFTER = re.compile(r" ?[*=~_-]{2,}+|[ #]{0,3}\d(?:[^\w\n]|\d){0,40}+$", re.M)
_LETTERS = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r"[ (][A-Z][\w'’-]*+")
_ENDS_IN_NAME = re.compile(r" (?:from|by) [A-Z][a-z]++ [A-Z][a-z]++\s*+$")
_WORD_START = re.compile(r"(?<= )\w")
# Signs, in English, that a person is answering. In any language, an answer also stands alone.
_FIRST_PERSON = re.compile(r"\b(?:i|(?<!from )my|me)\b")
_JUDGEMENT = re.compile(
    r"\b(?:very|good|great|excellent|bad|poor|nice|friendly|helpful|recommend\w*|disappoint\w*"
    r"|terrible|awful|slow|rude|late|broken|damaged)\b"
)
_STATEMENT = re.compile(r"\b(?:was|were|is|are|not|no|too|so|help|love|fast|quick|never)\b")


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
    if 3 <= len(words) < LONG and _ENDS_IN_NAME.search(part):
        return " ".join([*words, "someone"])
    is_enough = len(words) >= (3 if part.endswith(":") else LONG)
    return " ".join(words if is_enough else _LETTERS.findall(part.lower()))


def _is_long(key: str) -> bool:
    return key.count(" ") + 1 + len(UNSPACED.findall(key)) // 2 >= LONG


def boilerplate(text: str, keys: frozenset[str], own: list[Part] | None = None) -> Iterator[Cut]:
    """It is also found at the end of a sentence that lacks its full stop."""
    if not keys:
        return
    last_words, openings = _last_words(keys), _openings(keys)
    yield from opening(text, openings) if openings else ()
    for start, end, key in parts(text) if own is None else own:
        if key in keys:
            yield _with_trimmings(text, start, end)
            continue
        last = _LETTERS.findall(text[max(start, end - 40) : end].lower())[-1:]
        if not last_words.isdisjoint([key.rpartition(" ")[2], *last]):
            for word in _WORD_START.finditer(text, max(start + 1, end - MAX_JOINED), end):
                ending = _key(text[word.start() : end])
                is_sentence = word[0].isupper() and ending.count(" ") > 1
                if ending in keys and (is_sentence or _is_long(ending)):
                    yield _with_trimmings(text, word.start(), end)
                    break


def _with_trimmings(text: str, start: int, end: int) -> Cut:
    before, after = _BEFORE.search(text, max(0, start - 20), start), _AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end, " "


@lru_cache(maxsize=8)
def _last_words(keys: frozenset[str]) -> frozenset[str]:
    return frozenset(key.rpartition(" ")[2] for key in keys if key.count(" ") > 1)


@lru_cache(maxsize=8)
def _openings(keys: frozenset[str]) -> frozenset[str]:
    return frozenset(key for key in keys if key.startswith(MARK))


def find_boilerplate(rows: Mapping[str, int], split: Mapping[str, list[Part]]) -> tuple[str, ...]:
    """The keys, given each distinct text's number of rows and its parts, in any order."""
    counts = Counter(key for own in split.values() if len(own) > 1 for key in {p.key for p in own})
    common = {key for key, count in counts.items() if count >= MIN_TEXTS}
    openings = find_openings(rows)
    if not common and not openings:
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

    def rest(text: str) -> list[str]:
        keys = [part.key for part in split[text] if part.key not in common]
        return tokens(" ".join(keys[:WORDS_COMPARED]))[:WORDS_COMPARED]

    are_related = relatedness(texts[:BACKGROUND], lambda text: set(rest(text)))
    used = {word for text in texts[:BACKGROUND] for word in rest(text)[:-3]}
    found = {
        key
        for key, own in hosts.items()
        if _is_clutter(key, own, alone[key], len(texts), used)
        and not are_related(key, [text for text, _ in own[:COMPARED]])
    }
    prompts = {key for key in openings if not _is_answer(key)}
    return tuple(sorted(prompts | _with_companions(found, split.values(), counts, hosts.keys())))


def _with_companions(
    found: set[str], split: Iterable[list[Part]], counts: Counter[str], common: Container[str]
) -> set[str]:
    """The short sentences of a notice, which are seldom seen apart from the rest of it."""
    pairs = Counter(pair for own in split for pair in set(pairwise(part.key for part in own)))
    bound = [
        {a, b}
        for (a, b), count in pairs.items()
        if a in common and b in common and count >= TOGETHER * max(counts[a], counts[b])
    ]
    for _ in range(3):
        found = found.union(*(pair for pair in bound if pair & found))
    return found


def _is_clutter(
    key: str, hosts: list[tuple[str, Part]], alone: int, n: int, used: set[str]
) -> bool:
    """The shorter it is, and the less set apart, the more evidence it needs.

    A few words that people also use in their own sentences, such as "More parking", are an answer.
    """
    if len(hosts) < MIN_TEXTS or alone > MAX_ALONE * (alone + len(hosts)):
        return False

    def mostly(test: Callable[[str, Part], bool]) -> bool:
        return sum(test(*host) for host in hosts) >= 0.8 * len(hosts)

    is_long, is_line = _is_long(key), mostly(_is_later_line)
    if mostly(_is_prompt) and not _FIRST_PERSON.search(key):
        return is_long or len(hosts) >= SHORT_SHARE * n
    is_answer = _is_answer(key)
    if is_long:
        return not is_answer or (is_line and len(hosts) >= 50 * alone)
    if is_answer or _STATEMENT.search(key) or (key.count(" ") < 3 and used.issuperset(key.split())):
        return False
    if is_line:
        return len(hosts) >= LINE_SHARE * n
    is_frequent = len(hosts) >= max(SHORT_SHARE * n, 50 * alone)
    return is_frequent and (mostly(_opens) or mostly(_closes))


def _is_answer(key: str) -> bool:
    return bool(_FIRST_PERSON.search(key) or _JUDGEMENT.search(key))


def _is_prompt(text: str, part: Part) -> bool:
    """Something follows it, and not a quotation, as after "He said:"."""
    return text[part.end - 1] in ":：?？]" and text[part.end : part.end + 2] not in ("", ' "', " “")


def _opens(text: str, part: Part) -> bool:
    return part.start <= 4 or "\n" in text[max(0, part.start - 80) : part.start]


def _closes(text: str, part: Part) -> bool:
    return part.start > 0 and len(text) - part.end < MAX_JOINED


def _is_later_line(text: str, part: Part) -> bool:
    """A first line is often a title, and titles recur."""
    before = text[max(0, part.start - 4) : part.start].rstrip(" ")
    after = text[part.end : part.end + 4].lstrip(" ")
    return before.endswith(("\n", "|")) and after[:1] in ("", "\n", "|")
