"""Seeds: the clusters that a person asks for, each a name and a few keywords."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.errors import TextstrataError

FORM = '{"cluster name": ["keyword", ...], ...}'
MAX_FILE_BYTES = 1_000_000  # far above any real keywords file, and quick to parse
SEPARATOR = re.compile("[,;\n，、；،]")


@dataclass(frozen=True)
class Seed:
    name: str
    keywords: tuple[str, ...]
    parent: str = ""
    description: str = ""
    """The table of seeds is also the codebook. The attentive model reads the first two fields."""
    ids: tuple[str, ...] = ()
    """In a project, the code's id, then those of the topics that it came from or took in."""
    is_aside: bool = False
    """Whether the code is given only to the texts for which a person chose it."""


Keywords = str | Path | Mapping[str, Sequence[str]]


def make_seeds(pairs: Iterable[tuple[str, Any]]) -> tuple[Seed, ...]:
    """Build seeds from names and keywords, which are a list or one text with commas."""
    seeds = []
    for name, given in pairs:
        words = SEPARATOR.split(given) if isinstance(given, str) else given
        if not isinstance(words, list | tuple) or not all(isinstance(w, str) for w in words):
            raise TextstrataError(
                f"The keywords of '{name}' are not a list of words. Write them as {FORM}."
            )
        keywords = dict.fromkeys(filter(None, map(tidy, words)))
        seeds.append(Seed(tidy(str(name)), tuple(keywords)))
    return tuple(seeds)


def tidy(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().split())


def check_seeds(seeds: Sequence[Seed]) -> None:
    """Refuse seeds that cannot be told apart."""
    if len(seeds) < 2:
        raise TextstrataError(
            f"There {'is one seed' if seeds else 'are no seeds'}, and a text needs at least two "
            "to choose between. Name two or more groups, each with a few keywords."
        )
    names: set[str] = set()
    owners: dict[frozenset[str], str] = {}
    for number, seed in enumerate(seeds, 1):
        if not seed.name:
            raise TextstrataError(f"Seed {number} has no name. Give it one.")
        if not seed.keywords:
            raise TextstrataError(f"The seed '{seed.name}' has no keywords. Give it one or more.")
        if seed.name in names:
            raise TextstrataError(f"Two seeds are named '{seed.name}'. Rename or join them.")
        names.add(seed.name)
        first = owners.setdefault(frozenset(map(str.casefold, seed.keywords)), seed.name)
        if first != seed.name:
            raise TextstrataError(
                f"The seeds '{first}' and '{seed.name}' have the same keywords, so nothing tells "
                "them apart. Change one of them."
            )


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, with any repeated name kept."""


def parse_pairs(data: bytes, name: str) -> list[tuple[str, Any]]:
    """Return each name of a keywords file, with what the file gives it."""
    if len(data) > MAX_FILE_BYTES:
        raise TextstrataError(f"{name} is too large to be a keywords file. It should hold {FORM}.")
    try:
        pairs = json.loads(data, object_pairs_hook=_Pairs)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise TextstrataError(f"{name} is not valid JSON{where}. It should hold {FORM}.") from None
    if not isinstance(pairs, _Pairs):
        raise TextstrataError(f"{name} does not map names to keywords. It should hold {FORM}.")
    return pairs


def parse_seeds(data: bytes, name: str) -> tuple[Seed, ...]:
    """Return the seeds in the contents of a keywords file."""
    check_seeds(seeds := make_seeds(parse_pairs(data, name)))
    return seeds


def read_seeds(keywords: Keywords) -> tuple[Seed, ...]:
    """Return the seeds of a keywords file, or of a mapping like its contents."""
    if isinstance(keywords, Mapping):
        check_seeds(seeds := make_seeds(keywords.items()))
        return seeds
    if not isinstance(keywords, str | Path):
        raise TextstrataError(f"The keywords have no names. Give a file, or {FORM}.")
    try:
        with Path(keywords).expanduser().open("rb") as file:
            return parse_seeds(file.read(MAX_FILE_BYTES + 1), str(keywords))
    except OSError as error:
        raise TextstrataError(
            f"Cannot read the keywords file {keywords}: {str(error.strerror).lower()}. "
            f"Give the path of a JSON file that holds {FORM}."
        ) from error


def seeds_json(seeds: Sequence[Seed]) -> bytes:
    """Return a keywords file, with a line for each seed."""
    lines = (json.dumps({seed.name: seed.keywords}, ensure_ascii=False)[1:-1] for seed in seeds)
    return ("{\n  " + ",\n  ".join(lines) + "\n}\n").encode()
