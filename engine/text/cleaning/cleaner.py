"""Clean one text, and say which parts of it are left out."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from ...core.cleaning import IGNORED, Cleaner, Cleaning
from . import encoding, headers, links, markup, names, quoted, tags
from .boilerplate import Part, boilerplate
from .copies import stand_in
from .cuts import Cut, Span, applied, disjoint, matches, traced
from .signatures import signatures

Rule = tuple[str, Callable[[str], Iterable[Cut]]]
Step = tuple[str, list[Cut]]
"""A kind, and its cuts in the text that the step before left."""

REPAIRS: tuple[Rule, ...] = (("encoding", encoding.garbled), ("markup", encoding.entities))
RULES: tuple[Rule, ...] = (
    ("encoding", encoding.garbled),
    ("markup", markup.rich_text),
    ("quoted", tags.quoted_blocks),
    ("signatures", tags.signature_blocks),
    ("markup", tags.tags),
    ("markup", encoding.entities),
    ("markup", tags.tags),  # those that were escaped
    ("quoted", markup.forum_quotes),
    ("markup", markup.marks),
    ("markup", markup.markdown),
    ("quoted", quoted.quoted),
    ("headers", headers.headers),
    ("signatures", signatures),
    ("links", links.links),
    ("mentions", links.mentions),
)
_SAYS = re.compile(r"[^\W_]|[☀-➿\U0001f300-\U0001faff]")


def run_rules(text: str, rules: Iterable[Rule]) -> tuple[str, list[Step]]:
    """A rule that would leave nothing to read is passed over."""
    steps = []
    for kind, rule in rules:
        if cuts := list(rule(text)):
            cuts = disjoint(cuts)
            after = applied(text, cuts)
            if cuts and after.strip():
                text = after
                steps.append((kind, cuts))
    return text, steps


@lru_cache(maxsize=32)
def fixed_rules(cleaning: Cleaning) -> tuple[Rule, ...]:
    """Those that need no corpus."""
    return tuple(rule for rule in RULES if rule[0] in cleaning.kinds)


@lru_cache(maxsize=32)
def _ignoring(cleaning: Cleaning) -> tuple[Rule, ...]:
    if not cleaning.ignored:
        return ()
    phrases = sorted(cleaning.ignored, key=len, reverse=True)
    return ((IGNORED, partial(matches, re.compile("|".join(map(_whole, phrases)), re.I))),)


def _whole(phrase: str) -> str:
    """As whole words, in scripts that have spaces between them."""
    first, last = (c.isalnum() and c < "\u0e00" for c in (phrase[0], phrase[-1]))
    words = r"\s++".join(map(re.escape, phrase.split()))
    return (r"(?<!\w)" if first else "") + words + (r"(?!\w)" if last else "")


def without_boilerplate(
    text: str, cleaner: Cleaner, own: list[Part] | None = None
) -> tuple[str, list[Step]]:
    """What follows the fixed rules. `own` is the text's parts, if they are at hand."""
    learned = partial(boilerplate, keys=cleaner.boilerplate_set, own=own)
    text, steps = run_rules(text, [("boilerplate", learned)])
    is_uncovered = steps and "signatures" in cleaner.cleaning.kinds  # one may lie above a notice
    text, later = run_rules(text, [("signatures", signatures)] if is_uncovered else [])
    return text, steps + later


def last_rules(cleaner: Cleaner) -> tuple[Rule, ...]:
    signed: list[Rule] = [("signatures", names.ending)] if cleaner.signed else []
    return *signed, *_ignoring(cleaner.cleaning)


def _run_all(text: str, cleaner: Cleaner) -> tuple[str, list[Step]]:
    if not cleaner.cleaning.is_on:
        return text, []
    text, first = run_rules(text, fixed_rules(cleaner.cleaning))
    text, learned = without_boilerplate(text, cleaner)
    text, last = run_rules(text, last_rules(cleaner))
    return text, first + learned + last


def closed_up(text: str) -> str:
    """Without the gaps that cuts leave, or the lines that they leave no word in."""
    spaced = [" ".join(line.split()) for line in text.split("\n")]
    return "\n".join(filter(_SAYS.search, spaced)) or " ".join(text.split())


def clean(text: str, cleaner: Cleaner) -> str:
    """Never empty. A text with no clutter comes back as it is."""
    after, steps = _run_all(text, cleaner)
    return closed_up(after) if steps else text


def as_read(text: str, cleaner: Cleaner) -> str:
    """What the model reads: the clean text, or the near copy that stands for it."""
    return stand_in(clean(text, cleaner), cleaner.stand_ins)


def tidy(piece: str, cleaner: Cleaner) -> str:
    """A kept part of a text, with its entities and garbled characters repaired."""
    return run_rules(piece, (rule for rule in REPAIRS if rule[0] in cleaner.cleaning.kinds))[0]


def left_out(text: str, cleaner: Cleaner) -> list[Span]:
    """The spans of the original that are not read, in order. None touch."""
    spans: list[Span] = []
    for _, cuts in reversed(_run_all(text, cleaner)[1]):
        spans = traced(spans, cuts) + [(start, end) for start, end, put in cuts if not put.strip()]
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
