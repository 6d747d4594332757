"""The controls of each page that change its picture, as fields of a link.

A field has the name of its widget. Its value is a number, or a word that the project itself offers.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ..core.catalog import PAPER_MODEL
from ..runtime import limits
from ..views.search import ORDERS
from .address import Fields, offered_model, short_name, wrong
from .curves import FORMS
from .recorded import NAMES

MAX_RUNS = 10  # the paper's number of runs


class Field(Protocol):
    def read(self, name: str, text: str) -> Any: ...

    def write(self, value: Any) -> str: ...


@dataclass(frozen=True)
class Whole:
    low: int = 0
    high: int = 10**9

    def read(self, name: str, text: str) -> int:
        if not re.fullmatch("-?[0-9]{1,10}", text) or not self.low <= int(text) <= self.high:
            raise wrong(name, text, f"a whole number from {self.low} to {self.high:,}")
        return int(text)

    def write(self, value: int) -> str:
        return str(value)


@dataclass(frozen=True)
class Wholes:
    """Joined by hyphens, as in 0-3."""

    fewest: int
    most: int

    def read(self, name: str, text: str) -> tuple[int, ...]:
        if not re.fullmatch(
            f"[0-9]{{1,9}}(-[0-9]{{1,9}}){{{self.fewest - 1},{self.most - 1}}}", text
        ):
            example = "-".join(map(str, range(1, self.fewest + 1)))
            raise wrong(name, text, f"whole numbers, such as {example}")
        return tuple(map(int, text.split("-")))

    def write(self, value: tuple[int, ...]) -> str:
        return "-".join(map(str, value))


@dataclass(frozen=True)
class OneOf:
    """The option "Least sure first" is written least-sure-first, and True is written 1."""

    options: Collection[Any]

    def read(self, name: str, text: str) -> Any:
        written = {self.write(option): option for option in self.options}
        if text not in written:
            raise wrong(name, text, f"one of {', '.join(written)}")
        return written[text]

    def write(self, value: Any) -> str:
        word = str(int(value) if isinstance(value, bool) else value)
        return "-".join(re.findall(r"\w+", word.lower()))


class Models:
    """Offered models, joined by commas."""

    def read(self, name: str, text: str) -> list[str]:
        return list(dict.fromkeys(offered_model(part, name) for part in text.split(",") if part))

    def write(self, value: list[str]) -> str:
        return ",".join(map(short_name, value))


FLAG, METRIC = OneOf((False, True)), OneOf(("NMI", "ARI"))
CONTROLS: dict[str, dict[str, Field]] = {
    "explore": {"map_colour": Whole(), "map_names": FLAG},
    "layers": {
        "metric": METRIC,
        "overlay": Models(),
        "vectors": OneOf(FORMS),
        "band": Wholes(3, 3),
        "layer": Whole(1),
        "colour": OneOf(("Cluster", "Class")),
    },
    "consensus": {
        "cut": FLAG,
        "block": Wholes(2, 3),
        "against": Whole(),
        "depth": Whole(1),
        "cell": Wholes(2, 2),
    },
    "attention": {
        "row": Whole(1),
        "order": OneOf(ORDERS),
        "within": Whole(),
        "read_as": Whole(),
        "beside": Whole(),
    },
    "compare": {"runs": Whole(1, MAX_RUNS), "paper": FLAG},
    "papers": {"experiment": OneOf(NAMES), "metric": METRIC, "run": Whole()},
}
"""By the address of the page."""


def read_controls(page: str, given: Fields) -> dict[str, Any]:
    """Read the page's controls that the link has. Raise if any is wrong."""
    known = CONTROLS.get(page, {})
    values = {name: field.read(name, given[name]) for name, field in known.items() if name in given}
    for model in models_needed(values):
        limits.check_model(model)
    return values


def write_controls(page: str, values: Mapping[str, Any]) -> dict[str, str]:
    """Write the page's controls that have been set."""
    known = CONTROLS.get(page, {}).items()
    written = {
        name: field.write(values[name]) for name, field in known if values.get(name) is not None
    }
    return {name: text for name, text in written.items() if text}


def models_needed(values: Mapping[str, Any]) -> list[str]:
    """Return the models that the controls need, beside that of the run."""
    return [*values.get("overlay", ()), *([PAPER_MODEL] if values.get("paper") else [])]
