"""Clean a corpus: learn its boilerplate and its near copies, and count what is left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...core.cleaning import TITLES, Cleaner, Cleaning
from ...core.progress import Progress, silent, steps
from ...core.texts import Texts
from .boilerplate import find_boilerplate, parts
from .cleaner import closed_up, fixed_rules, last_rules, run_rules, without_boilerplate
from .copies import find_stand_ins
from .names import are_signed

EXAMPLES = 3
BLOCK = 500


@dataclass(frozen=True)
class Found:
    """One kind of clutter: how many documents have it, and a few of them."""

    kind: str
    count: int
    examples: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Cleaned:
    cleaner: Cleaner
    read: tuple[str, ...]
    """For each document, what `as_read` gives."""
    found: tuple[Found, ...]
    n_changed: int
    """Documents that lose a part or are repaired. Being a near copy does not count."""

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.read)


def clean_corpus(texts: Sequence[str], cleaning: Cleaning, progress: Progress = silent) -> Cleaned:
    rows, rules = Counter(texts), fixed_rules(cleaning)
    distinct, finds_boilerplate = list(rows), "boilerplate" in cleaning.kinds
    drafts, split = {}, {}
    for start in steps(range(0, len(distinct), BLOCK), "Cleaning the texts", progress):
        for text in distinct[start : start + BLOCK]:
            draft, _ = drafts[text] = run_rules(text, rules)
            split[draft] = parts(draft) if finds_boilerplate else []
    keys = find_boilerplate(Counter(drafts[text][0] for text in texts), split)
    cleaner = Cleaner(cleaning, keys)

    for start in steps(range(0, len(distinct), BLOCK), "Leaving out boilerplate", progress):
        for text in distinct[start : start + BLOCK]:
            draft, first = drafts[text]
            draft, later = without_boilerplate(draft, cleaner, split[draft])
            drafts[text] = draft, first + later
    after = {draft for draft, _ in drafts.values()}  # a name may be boilerplate, or lie above it
    signed = "signatures" in cleaning.kinds and (
        are_signed(after) or (bool(keys) and are_signed(split))
    )
    cleaner = replace(cleaner, signed=signed)

    clean, kinds, rules = {}, {}, last_rules(cleaner)
    for text, (draft, first) in drafts.items():
        draft, later = run_rules(draft, rules)
        kinds[text] = {kind for kind, _ in first + later}
        clean[text] = closed_up(draft) if kinds[text] else text
    n_changed = sum(rows[text] for text in distinct if kinds[text])

    counts = Counter(clean[text] for text in texts)
    by_key, by_text = find_stand_ins(counts) if "copies" in cleaning.kinds else ({}, {})
    read = {text: by_text.get(own, own) for text, own in clean.items()}
    for text in distinct:
        if read[text] != clean[text]:
            kinds[text].add("copies")
    cleaner = replace(cleaner, stand_ins=by_key)
    return Cleaned(cleaner, tuple(read[text] for text in texts), _found(texts, kinds), n_changed)


def _found(texts: Sequence[str], kinds: dict[str, set[str]]) -> tuple[Found, ...]:
    """The examples are from among the shorter texts, which can be taken in at a glance."""
    having: dict[str, list[int]] = defaultdict(list)
    for i, text in enumerate(texts):
        for kind in kinds[text]:
            having[kind].append(i)
    found = []
    for kind in filter(having.__contains__, TITLES):
        own = {texts[i]: i for i in reversed(having[kind])}
        ranked = sorted(own, key=lambda text: (len(text), text))
        places = sorted({len(ranked) * (i + 1) // (2 * EXAMPLES) for i in range(EXAMPLES)})
        found.append(Found(kind, len(having[kind]), tuple(own[ranked[at]] for at in places)))
    return tuple(found)
