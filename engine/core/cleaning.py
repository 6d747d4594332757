"""What is left out of texts before a model reads them. `text/cleaning/` does the work."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from .errors import TextstrataError

KINDS = {
    "encoding": "Garbled characters",
    "markup": "Markup and entities",
    "quoted": "Quoted and forwarded messages",
    "headers": "Mail headers",
    "signatures": "Greetings and signatures",
    "links": "Links and addresses",
    "mentions": "Mentions and retweet marks",
    "boilerplate": "Boilerplate",
    "copies": "Near copies",
}
"""Each kind of clutter that has a switch, with its title."""
IGNORED = "ignored"
TITLES = KINDS | {IGNORED: "Ignored words and phrases"}
MAX_IGNORED, MAX_PHRASE = 200, 300


@dataclass(frozen=True)
class Cleaning:
    """A person's choices."""

    kinds: tuple[str, ...] = tuple(KINDS)
    ignored: tuple[str, ...] = ()
    """Words and phrases to leave out, in any case."""

    def __post_init__(self) -> None:
        _check_kinds(self.kinds)
        if len(self.ignored) > MAX_IGNORED:
            raise TextstrataError(f"At most {MAX_IGNORED} words and phrases can be ignored.")
        if not all(phrase.strip() and len(phrase) <= MAX_PHRASE for phrase in self.ignored):
            raise TextstrataError(
                f"A phrase to ignore has 1 to {MAX_PHRASE} characters. Give a longer one in parts."
            )

    @property
    def is_on(self) -> bool:
        return bool(self.kinds or self.ignored)


def choose_cleaning(
    clean: bool = True, keep: str | Iterable[str] = (), ignore: str | Iterable[str] = ()
) -> Cleaning:
    """Choose every kind but those to keep, or none. Phrases are ignored either way."""
    keep, ignore = ([given] if isinstance(given, str) else list(given) for given in (keep, ignore))
    _check_kinds(keep)
    phrases = dict.fromkeys(filter(None, (" ".join(phrase.split()) for phrase in ignore)))
    return Cleaning(tuple(kind for kind in KINDS if clean and kind not in keep), tuple(phrases))


def _check_kinds(kinds: Iterable[str]) -> None:
    for kind in kinds:
        if kind not in KINDS:
            raise TextstrataError(f"'{kind}' is no kind of clutter. Use {', '.join(KINDS)}.")


USUAL_CLEANING, NO_CLEANING = Cleaning(), Cleaning(())


@dataclass(frozen=True)
class Cleaner:
    """The choices, and what was learned from a corpus: all that is needed to clean one text."""

    cleaning: Cleaning = NO_CLEANING
    boilerplate: tuple[str, ...] = ()
    """The keys of its lines and sentences."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """For the key of a group of near copies, the one that is read for them all."""
    signed: bool = False
    """Whether the corpus's texts often end in a bare name."""

    @cached_property
    def boilerplate_set(self) -> frozenset[str]:
        return frozenset(self.boilerplate)
