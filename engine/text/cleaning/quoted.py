"""Quoted and forwarded messages."""

import re
from collections.abc import Iterator

from ..function_words import function_words
from .cuts import Cut, applied, lines
from .headers import blocks, is_header, is_mail
from .phrasebook import patterns

MAX_LINE = 240  # of a line that introduces a quotation
MAX_SUBJECT_WORDS = 12
MIN_SHARED = 3  # words, of a quotation and its answer

_SEPARATOR = re.compile(
    r"""(?<![-_=])[-_=]{2,80}+\ ?(?:original\ (?:message|e-?mail|appointment)
        |forwarded\ (?:message|by)
        |(?:previous|reply)\ message|ursprüngliche\ nachricht|weitergeleitete\ nachricht
        |message\ (?:d.origine|transféré)|mensaje\ (?:original|reenviado)|messaggio\ originale
        |oorspronkelijk\ bericht)\ ?[-_=]{0,80}
    | begin\ forwarded\ message:
    | ^[^\n]{0,40}?\b(?:reply|respond|write)\ (?:\w{2,9}\ )?above\ this\ line\b[^\n]{0,60}+
    | \bon\ (?=[^\n]{0,25}\d)[^\n]{0,60}?(?:\d:\d\d|\d{4}|\d/\d\d)[^\n]{0,120}?
        (?:\n[^\n]{0,60}?)?\bwrote(?::|\ ?---)
    | (?<=[^\n])\bfrom:\ [^\n:]{1,120}+(?<=\ sent):
    """,
    re.I | re.M | re.X,
)
_MAY_SEPARATE = ("--", "__", "==", "rote:", "essage:", "ent: ", "ENT: ", "his line", "HIS LINE")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev)\b|写道|писал"
)
_SAID = ("said:", "wrote:", "writes:")
_MARKED = re.compile(r"\|?>(?! ?[\d£$€])")
_MARKED_BELOW = re.compile(r"[ \r]{0,9}+\n\s{0,20}+([>|:#}%])")
_MARKS = re.compile(r"[ \t>|:#}%]++")
_REPLY_SUBJECT = re.compile(r"\A(?:re|aw|fwd?):[^\n]*+\n", re.I)
_WORD = re.compile(r"(?<![\w@./])[^\W\dA-Z_]{4,}+(?![\w@])")  # no name, and no address
_LEAD_IN = frozenset(
    re.findall(
        r"\w+", "fyi fw fwd re hi hello dear all team please pls see the below attached thanks"
    )
)


def quoted(text: str) -> Iterator[Cut]:
    """An earlier message goes only if something was written besides: else it is the message."""
    if not any(mark in text for mark in (":", ">", "--", "：", "his line")):
        return
    rows = lines(text)
    found = sorted(_introductions(text, rows))
    marks = {below[1] for _, end in found if (below := _MARKED_BELOW.match(text, end))} - {">"}
    if any(_MARKED.match(line) for _, _, line in rows):
        marks.add(">")
    cuts = [(a, b, "") for a, b, line in rows if _MARKED.match(line) or line[:1] in marks]
    inside = {start for start, _, _ in cuts}
    if _is_answered(text, cuts, min([*inside, *(start for start, _ in found)], default=0)):
        cuts = [(*mark.span(), "") for a, b, _ in cuts if (mark := _MARKS.match(text, a, b))]
    for start, end in found:
        if start in inside or _MARKED_BELOW.match(text, end):  # an answer may follow the quotation
            cuts.append((start, end, " "))
        elif start > 10 * MAX_LINE or _says_something(text[:start]):
            cuts.append((start, len(text), ""))
            break
        else:
            cuts.append((start, end, " "))
    yield from cuts


def _is_answered(text: str, quotation: list[Cut], start: int) -> bool:
    """Whether the writer opens with these lines to take up their words: "It does?" needs them.

    What a mail program appends stands below the reply.
    """
    if not quotation or start > 10 * MAX_LINE or _says_something(text[:start]):
        return False
    theirs = set(_WORD.findall("\n".join(text[a:b] for a, b, _ in quotation)))
    shared = theirs.intersection(_WORD.findall(applied(text, quotation)))
    return len(shared.difference(function_words("en"), ("wrote", "writes"))) >= MIN_SHARED


def _introductions(text: str, rows: list[Cut]) -> Iterator[tuple[int, int]]:
    """Where earlier messages begin. A block of headers is left for `headers`."""
    if any(mark in text for mark in _MAY_SEPARATE):
        yield from (found.span() for found in _SEPARATOR.finditer(text))
    for start, end, line in rows:
        if not line.endswith((":", "：")) or len(line) > MAX_LINE or _SEPARATOR.search(line):
            continue
        if _introduces(line) or (line.endswith(_SAID) and _MARKED_BELOW.match(text, end)):
            yield start, end
    for block in blocks(text):
        start = next((header.start for header in block if header.role != "other"), 0)
        if is_mail(block, ("sender",)) and (start > MAX_LINE or not _is_subject(text[:start])):
            yield start, start


def _introduces(line: str) -> bool:
    """Whether it is "On …, … wrote:", in any of a dozen languages."""
    signs = _WROTE.search(line), "@" in line, re.search(r"\d:\d\d", line)
    if sum(map(bool, signs)) > 1:
        return True
    return any(map(str.isdigit, line)) and any(p.match(line) for p in patterns("wrote_header"))


def _says_something(above: str) -> bool:
    written = (line for _, _, line in lines(_REPLY_SUBJECT.sub("", above)) if not is_header(line))
    rest = _SEPARATOR.sub(" ", "\n".join(written)).lower()
    words = re.findall(r"\w+", rest)
    return not _LEAD_IN.issuperset(words) if words else 0 < len(rest.strip()) < 4


def _is_subject(above: str) -> bool:
    """A ticket's title stands right above the headers of the mail that is its body."""
    is_line = above.count("\n") == 1 and len(above.split()) <= MAX_SUBJECT_WORDS
    return is_line and not above.rstrip().endswith((".", "?", "!"))
