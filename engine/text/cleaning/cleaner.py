"""Clean a corpus or one text, and locate what is left out. The rules are in the other modules."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from ...core.cleaning import IGNORED, TITLES, Cleaner, Cleaning
from ...core.progress import Progress, counting, silent
from ...core.units import Texts
from . import contacts, mail, markup
from .boilerplate import MIN_TEXTS, boilerplate, find_boilerplate
from .copies import find_stand_ins, stand_in
from .cuts import Cut, Span, apply_cuts, cut_matches, merge_cuts, trace_back
from .signatures import signatures, trailing_name

EXAMPLES = 3  # of each kind, which fit on a screen
MIN_SIGNED_SHARE = 0.03  # of the texts: more end in a name than would by chance

Rule = tuple[str, Callable[[str], Iterable[Cut]]]
"""A kind of clutter, and what finds it."""
Step = tuple[str, list[Cut]]
"""A kind, and its cuts in the text that the step before left."""

REPAIRS: tuple[Rule, ...] = (("encoding", markup.garbled), ("markup", markup.entities))
RULES: tuple[Rule, ...] = (
    ("encoding", markup.garbled),
    ("markup", markup.rich_text),
    ("quoted", partial(markup.elements, markup.QUOTED)),
    ("signatures", partial(markup.elements, markup.SIGNED)),
    ("markup", markup.tags),
    ("markup", markup.entities),
    ("markup", markup.tags),  # those that were escaped
    ("quoted", markup.forum_quotes),
    ("markup", markup.marks),
    ("markup", markup.markdown),
    ("quoted", mail.earlier_messages),
    ("headers", mail.headers),
    ("signatures", signatures),
    ("links", contacts.links),
    ("mentions", contacts.mentions),
)
"""The rules that need no corpus, in order."""
_READABLE = re.compile(r"[^\W_]|[☀-➿\U0001f300-\U0001faff]|[:;]-?[()]")  # or an emoji, or a smiley


@dataclass(frozen=True)
class Clutter:
    """One kind of clutter: how many documents have it, and a few of them."""

    kind: str
    count: int
    examples: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Cleaned:
    cleaner: Cleaner
    read: tuple[str, ...]
    """For each document, what `as_read` gives."""
    clutter: tuple[Clutter, ...]
    n_changed: int
    """Documents that lose a part or are repaired. Being a near copy does not count."""

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.read)


def clean_corpus(texts: Sequence[str], cleaning: Cleaning, progress: Progress = silent) -> Cleaned:
    """Clean each text, and learn the corpus's boilerplate, bare names and near copies."""
    distinct = list(dict.fromkeys(texts))
    drafts = {text: text for text in distinct}
    kinds: dict[str, set[str]] = {text: set() for text in distinct}

    def run_on_all(title: str, rules: Sequence[Rule]) -> None:
        for text in counting(distinct, len(distinct), title, progress):
            drafts[text], steps = _run(drafts[text], rules)
            kinds[text].update(kind for kind, _ in steps)

    run_on_all("Cleaning the texts", _text_rules(cleaning))
    cleaner, before = Cleaner(cleaning), Counter(drafts[text] for text in texts)
    if "boilerplate" in cleaning.kinds:
        cleaner = replace(cleaner, boilerplate=find_boilerplate(before))
    run_on_all("Leaving out boilerplate", _boilerplate_rules(cleaner))
    if "signatures" in cleaning.kinds:  # a name may lie above boilerplate, or be some
        versions = [set(drafts.values()), *([before] if cleaner.boilerplate else [])]
        cleaner = replace(cleaner, signed=any(map(_are_signed, versions)))
    run_on_all("Leaving out names", _last_rules(cleaner))
    n_changed = sum(bool(kinds[text]) for text in texts)

    cleaned = {text: _close_gaps(drafts[text]) if kinds[text] else text for text in distinct}
    if "copies" in cleaning.kinds:
        cleaner = replace(cleaner, stand_ins=find_stand_ins(Counter(cleaned[t] for t in texts)))
    read = {text: stand_in(cleaned[text], cleaner.stand_ins) for text in distinct}
    for text in distinct:
        if read[text] != cleaned[text]:
            kinds[text].add("copies")
    return Cleaned(cleaner, tuple(read[text] for text in texts), _count(texts, kinds), n_changed)


def _are_signed(texts: Collection[str]) -> bool:
    """Test whether many texts end in a name, with words that no text uses otherwise."""
    starts = {text: start for text in texts for start, _, _ in trailing_name(text)}
    if len(starts) < max(MIN_TEXTS, MIN_SIGNED_SHARE * len(texts)):
        return False
    words = contacts.LETTERS.findall
    bodies = (text[: starts.get(text, -25)] for text in texts)  # a name may end a sentence too
    used = {word for body in bodies for word in words(body.lower())}
    unused = sum(not used.issuperset(words(text[start:].lower())) for text, start in starts.items())
    return unused >= 0.7 * len(starts)


def _count(texts: Sequence[str], kinds: dict[str, set[str]]) -> tuple[Clutter, ...]:
    """Count each kind, with examples from the shorter texts, which can be read at a glance."""
    documents: dict[str, list[int]] = defaultdict(list)
    for i, text in enumerate(texts):
        for kind in kinds[text]:
            documents[kind].append(i)
    clutter = []
    for kind in filter(documents.__contains__, TITLES):
        first = {texts[i]: i for i in reversed(documents[kind])}
        ranked = sorted(first, key=lambda text: (len(text), text))
        ranks = sorted({len(ranked) * (i + 1) // (2 * EXAMPLES) for i in range(EXAMPLES)})
        clutter.append(Clutter(kind, len(documents[kind]), tuple(first[ranked[r]] for r in ranks)))
    return tuple(clutter)


def clean(text: str, cleaner: Cleaner) -> str:
    """Return a text without its clutter. It is never empty, and unchanged if it has none."""
    draft, steps = _run(text, _all_rules(cleaner))
    return _close_gaps(draft) if steps else text


def as_read(text: str, cleaner: Cleaner) -> str:
    """Return what the model reads: the clean text, or the near copy that stands for it."""
    return stand_in(clean(text, cleaner), cleaner.stand_ins)


def tidy(piece: str, cleaner: Cleaner) -> str:
    """Repair the entities and garbled characters of a kept part of a text."""
    return _run(piece, [rule for rule in REPAIRS if rule[0] in cleaner.cleaning.kinds])[0]


def left_out(text: str, cleaner: Cleaner) -> list[Span]:
    """Return the spans of the original that are not read, in order. None touch."""
    spans: list[Span] = []
    for _, cuts in reversed(_run(text, _all_rules(cleaner))[1]):
        spans = trace_back(spans, cuts) + [(a, b) for a, b, repair in cuts if not repair.strip()]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _run(text: str, rules: Iterable[Rule]) -> tuple[str, list[Step]]:
    """Apply rules in order, passing over any that would leave nothing to read."""
    steps = []
    for kind, rule in rules:
        if (cuts := merge_cuts(rule(text))) and (after := apply_cuts(text, cuts)).strip():
            text = after
            steps.append((kind, cuts))
    return text, steps


def _all_rules(cleaner: Cleaner) -> list[Rule]:
    return [*_text_rules(cleaner.cleaning), *_boilerplate_rules(cleaner), *_last_rules(cleaner)]


def _text_rules(cleaning: Cleaning) -> list[Rule]:
    return [rule for rule in RULES if rule[0] in cleaning.kinds]


def _boilerplate_rules(cleaner: Cleaner) -> list[Rule]:
    if not cleaner.boilerplate:
        return []
    rules: list[Rule] = [("boilerplate", partial(boilerplate, cleaner.boilerplate_set))]
    if "signatures" in cleaner.cleaning.kinds:  # a notice may have run on from a signature
        rules.append(("signatures", signatures))
    return rules


def _last_rules(cleaner: Cleaner) -> list[Rule]:
    rules: list[Rule] = [("signatures", trailing_name)] if cleaner.signed else []
    if cleaner.cleaning.ignored:
        rules.append((IGNORED, partial(cut_matches, _any_phrase(cleaner.cleaning.ignored))))
    return rules


@lru_cache(maxsize=32)
def _any_phrase(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Match any of the phrases, as whole words in scripts that put spaces between them."""
    patterns = []
    for phrase in sorted(phrases, key=len, reverse=True):
        first, last = (c.isalnum() and c < "\u0e00" for c in (phrase[0], phrase[-1]))
        words = r"\s++".join(map(re.escape, phrase.split()))
        patterns.append((r"(?<!\w)" if first else "") + words + (r"(?!\w)" if last else ""))
    return re.compile("|".join(patterns), re.I)


def _close_gaps(text: str) -> str:
    """Remove the spaces that cuts leave, and the lines that they leave no word in."""
    spaced = [" ".join(line.split()) for line in text.split("\n")]
    return "\n".join(filter(_READABLE.search, spaced)) or " ".join(text.split())
