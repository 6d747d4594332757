"""Read a column of coded cells, however a person or their tool joined and spelled the codes."""

import ast
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise

from ..core.errors import TextstrataError
from ..core.wording import listed
from .codebook import JOIN, NO_CODE, PATH, Codebook, check_codebook, key, lineages, with_names

SEPARATORS = (JOIN, "\n", ";", "#", ",")  # from the one that a name is least likely to hold
MIN_SIMILARITY = 0.8  # difflib's ratio for one wrong letter in five
MAX_NAME_PARTS = 8  # bounds the search for names that hold a separator

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_QUOTED_LIST = re.compile(rf"(?:c\(|[\[({{])\s*+(?:(?:{_QUOTED})[\s,]*+)++[\])}}]")
_BARE_LIST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_CONJUNCTION = re.compile(r" (?:&|and|or) ", re.IGNORECASE)


def parse_coded_cells(cells: Sequence[str], codebook: Codebook = ()) -> dict[int, tuple[str, ...]]:
    """Return the codes of each reviewed row. A blank cell is no review, and "-" has no code.

    Each name is a code of `codebook` (equal by `key`), or is new and like none of them. A name
    that may be a misspelling, or that two codes share, raises an error that says which row has it.
    """
    cells = [cell.strip() for cell in cells]
    # Tools that save lists write an empty one for every row that nobody has opened.
    empty_lists_are_blank = "" not in cells and 2 * cells.count("[]") > len(cells)
    skipped = ("", "[]") if empty_lists_are_blank else ("",)
    rows = {row: cell for row, cell in enumerate(cells) if cell not in skipped}
    index = _CodeIndex(codebook)
    names = _split_cells(dict.fromkeys(rows.values()), index)
    first_rows: dict[str, int] = {}
    for row, cell in rows.items():
        for name in names[cell]:
            first_rows.setdefault(name, row)
    check_codebook(with_names((), (name for name in first_rows if not index.matches(name))))
    spellings: dict[str, str] = {}
    codes = {}
    for name, row in first_rows.items():
        code = index.resolve(name, row)
        codes[name] = spellings.setdefault(key(code), code)
    return {row: tuple(dict.fromkeys(codes[n] for n in names[cell])) for row, cell in rows.items()}


class _CodeIndex:
    """The codes of a codebook, by every way of writing them: alone, or after their parents."""

    def __init__(self, codebook: Codebook) -> None:
        lineage = lineages(codebook)
        self.exact = {key(name): name for line in lineage.values() for name in line}
        self.aliases: dict[str, set[str]] = defaultdict(set)
        for name, line in lineage.items():
            path = [ancestor.rpartition(PATH)[2] for ancestor in line]
            for alias in (name, *(PATH.join(path[i:]) for i in range(len(path)))):
                self.aliases[_normalize(alias)].add(name)

    def matches(self, name: str) -> list[str]:
        """Return the codes that this name can stand for."""
        if key(name) in self.exact:
            return [name]
        return sorted(self.aliases.get(_normalize(name), ()))

    def resolve(self, name: str, row: int) -> str:
        """Return the one code that this name stands for, or the name if it is clearly new."""
        matches = self.matches(name)
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise TextstrataError(
                f"Row {row + 1:,} has the code “{name}”, which can mean {_either(matches)}. "
                "Write the one that you mean in the cell."
            )
        # Names that differ in a number, such as "Ward 1" and "Ward 2", differ on purpose.
        numbers = re.findall(r"\d+", name)
        aliases = [alias for alias in self.aliases if re.findall(r"\d+", alias) == numbers]
        for alias in get_close_matches(_normalize(name), aliases, 1, MIN_SIMILARITY):
            raise TextstrataError(
                f"Row {row + 1:,} has the code “{name}”, which is not in the codebook. Did you "
                f"mean {_either(sorted(self.aliases[alias]))}? Correct the cell or, if it is "
                "another code, add it to the codebook."
            )
        return name


def _either(names: Sequence[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    return " or ".join(quoted) if len(quoted) <= 3 else f"any of {listed(quoted, 3)}"


def _normalize(name: str) -> str:
    """Drop what differs between two typings of a name: accents, plurals, marks between words."""
    letters = unicodedata.normalize("NFKD", key(name[:1000]))
    plain = re.sub("[\u0300-\u036f]", "", letters).replace("&", " and ").replace("’", "'")
    words = re.split(r"[\s_>\\/:.]+|[-–—](?=\s*\w)", plain.replace(",", " , "))
    return " ".join(re.sub(r"(?<=\w\w[^\Ws])s$", "", word) for word in words if word)


def _split_cells(cells: Collection[str], index: _CodeIndex) -> dict[str, list[str]]:
    """Return the names in each distinct cell."""
    listed_names = {
        cell: items
        for cell in cells
        if not index.matches(cell) and (items := _list_items(cell)) is not None
    }
    names = {
        cell: [
            bare[1] if (bare := _BARE_LIST.fullmatch(cell)) and not index.matches(cell) else cell
        ]
        for cell in cells
        if cell not in listed_names
    }
    has_separator = False
    for separator in SEPARATORS:
        pieces = dict.fromkeys(chain(*names.values()))
        parts = _split_at(separator, pieces, chain(*listed_names.values()), index, has_separator)
        has_separator |= any(len(piece_parts) > 1 for piece_parts in parts.values())
        names = {cell: [n for piece in names[cell] for n in parts[piece]] for cell in names}
    return {
        cell: [name for name in map(str.strip, cell_names) if name not in ("", NO_CODE)]
        for cell, cell_names in (names | listed_names).items()
    }


def _list_items(cell: str) -> list[str] | None:
    """Return the items of a list of quoted names, as JSON, Python, NumPy or R write one."""
    if not _QUOTED_LIST.fullmatch(cell):
        return None
    try:
        items = re.findall(_QUOTED, cell)
        return [json.loads(item) if item[0] == '"' else ast.literal_eval(item) for item in items]
    except (ValueError, SyntaxError):  # typed by hand, so a backslash is no escape
        return [item[1:-1] for item in items]


def _split_at(
    separator: str,
    pieces: Collection[str],
    other_names: Iterable[str],
    index: _CodeIndex,
    has_separator: bool,
) -> dict[str, list[str]]:
    """Split each piece where the column shows that `separator` joins codes, and is in no name.

    `has_separator` says that a stronger one is in use, so that this one needs more evidence.
    """
    parts = {piece: _split_around_codes(piece, separator, index) for piece in pieces}
    alone = {key(name) for name in (*other_names, *(p[0] for p in parts.values() if len(p) == 1))}

    def is_code(name: str) -> bool:
        return key(name) in alone or bool(index.matches(name))

    joined = [names for names in parts.values() if len(names) > 1]
    if separator in (JOIN, "\n") or (not has_separator and separator != "#"):
        joins_codes = True
    elif has_separator and separator != ";":
        joins_codes = any(all(map(is_code, names)) for names in joined)
    else:  # in names such as FOOD#PRICES no part stands alone, and none moves from last to first
        firsts = {key(names[0]) for names in joined}
        is_hashtags = any(piece.startswith("#") and piece.count("#") > 1 for piece in pieces)
        joins_codes = is_hashtags or any(
            any(map(is_code, names)) or key(names[-1]) in firsts for names in joined
        )
    if not joins_codes:
        return {piece: [piece] for piece in pieces}
    if separator == "#":
        return {piece: [piece] if piece.endswith("#") else parts[piece] for piece in pieces}
    return _rejoin_phrases(parts, index) if separator == "," else parts


def _split_around_codes(piece: str, separator: str, index: _CodeIndex) -> list[str]:
    """Split at every separator but those inside the name of a code in the codebook."""
    parts, names, start = piece.split(separator), [], 0
    while start < len(parts):
        ends = range(min(len(parts), start + MAX_NAME_PARTS), start + 1, -1)
        end = next((e for e in ends if index.matches(separator.join(parts[start:e]))), start + 1)
        names.append(separator.join(parts[start:end]))
        start = end
    return [name for name in names if name.strip()]


def _rejoin_phrases(parts: dict[str, list[str]], index: _CodeIndex) -> dict[str, list[str]]:
    """Undo the splits inside names such as "Cleanliness, tidiness and hygiene".

    Such a comma is followed by a space, reads as prose, and has parts that never stand free.
    """
    followers, leaders = defaultdict(set), defaultdict(set)
    for names in parts.values():
        for left, right in pairwise(["", *map(key, names), ""]):
            followers[left].add(right)
            leaders[right].add(left)

    def is_inside_name(left: str, right: str) -> bool:
        after, before = followers[key(left)], leaders[key(right)]
        if right[0] != " " or "" in after | before or index.matches(left) or index.matches(right):
            return False
        continues_sentence = left.strip()[0].isupper() and right.strip()[0].islower()
        ends_list = len(after) == len(before) == 1 and bool(_CONJUNCTION.search(right))
        return continues_sentence or ends_list

    rejoined = {}
    for piece, names in parts.items():
        rejoined[piece] = phrases = names[:1]
        for left, right in pairwise(names):
            # A name's later parts are in lower case too, so its first part gives the case.
            if is_inside_name(left, right) or (
                phrases[-1] != left and right.startswith(" ") and right.strip()[0].islower()
            ):
                phrases[-1] += f",{right}"
            else:
                phrases.append(right)
    return rejoined
