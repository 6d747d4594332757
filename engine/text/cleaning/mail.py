"""Quoted and forwarded messages, and headers."""

import re
from collections.abc import Iterator
from functools import cache

from .cuts import Cut, lines, matches

MAX_LINE = 240  # of a line that introduces a quotation
MAX_SUBJECT_WORDS = 12

_SENDER = "from|von|de|da|van|från|fra|od|发件人"
_SUBJECT = "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|主题"
_ROUTING = (
    "to|cc|bcc|sent|date|reply-to|importance|priority|attachments|organization|lines|received"
    "|gesendet|an|datum|envoyé|à|enviado|enviado el|enviada em|para|fecha|inviato|a|data"
    "|verzonden|aan|发送时间|收件人|抄送"
)
_TECHNICAL = (
    r"received from|message-id|in-reply-to|mime-version|content-[a-z-]{4,20}|return-path"
    r"|delivered-to|x-[a-z-]{2,40}"
)
_CONTACT = (
    r"(?:(?:first|last|full|user|customer|contact) ?)?name|e-?mail(?: address)?|tel|telefon"
    r"|(?:tele)?phone(?: number)?|mobile|fax|customer number"
)
_HEADER = re.compile(
    rf"\*{{0,2}}(?:(?P<sender>{_SENDER})|(?P<subject>{_SUBJECT})|(?P<technical>{_TECHNICAL})"
    rf"|(?P<contact>{_CONTACT})|{_ROUTING}) ?[:：]\*{{0,2}}",
    re.I,
)
_PREFIX = re.compile(
    r"^(?:subject: ?)?(?:(?:re|fwd?|aw|wg|sv) ?: ?|\[(?:external|ext|spam)] ?){1,8}"
    r"|^subject: ",
    re.I,
)
_SEPARATOR = re.compile(
    r"""(?<![-_=])[-_=]{2,80}+\ ?(?:original\ (?:message|e-?mail|appointment)
        |forwarded\ (?:message|by)
        |(?:previous|reply)\ message|ursprüngliche\ nachricht|weitergeleitete\ nachricht
        |message\ (?:d.origine|transféré)|mensaje\ (?:original|reenviado)|messaggio\ originale
        |oorspronkelijk\ bericht)\ ?[-_=]{0,80}
    | begin\ forwarded\ message:
    | \bon\ (?=[^\n]{0,25}\d)[^\n]{0,60}?(?:\d:\d\d|\d{4}|\d/\d\d)[^\n]{0,120}?
        (?:\n[^\n]{0,60}?)?\bwrote:
    | (?<=[^\n])\bfrom:\ [^\n:]{1,120}+(?<=\ sent):
    """,
    re.I | re.X,
)
_MAY_SEPARATE = ("--", "__", "==", "rote:", "essage:", "ent: ", "ENT: ")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev)\b"
)
_LEAD_IN = frozenset(
    re.findall(
        r"\w+", "fyi fw fwd re hi hello dear all team please pls see the below attached thanks"
    )
)


def quoted(text: str) -> Iterator[Cut]:
    """An earlier message goes only if something was written besides: else it is the message."""
    if ":" not in text and ">" not in text and "--" not in text:
        return
    rows = lines(text)
    marked = [row for row in rows if row[2].startswith(">") and not row[2][1:2].isdigit()]
    cuts = [(start, end, "") for start, end, _ in marked]
    for start, end in sorted(_introductions(text, rows)):
        if text[end : end + MAX_LINE].lstrip().startswith(">"):  # an answer may follow the quote
            cuts.append((start, end, " "))
        elif start > 10 * MAX_LINE or _says_something(text[:start]):
            cuts.append((start, len(text), ""))
            break
        else:
            cuts.append((start, end, " "))
    yield from cuts


def _introductions(text: str, rows: list[Cut]) -> Iterator[tuple[int, int]]:
    """Where earlier messages begin. A block of headers is left for `headers`."""
    if any(mark in text for mark in _MAY_SEPARATE):
        yield from (found.span() for found in _SEPARATOR.finditer(text))
    for start, end, line in rows:
        if line.endswith((":", "：")) and len(line) <= MAX_LINE and _introduces(line):
            yield start, end
    for block in _header_blocks(rows):
        start = block[0][0]
        is_mail = len(block) > 1 and any(header["sender"] for _, _, header in block)
        if is_mail and (start > MAX_LINE or not _is_subject(text[:start])):
            yield start, start


def _introduces(line: str) -> bool:
    if _SEPARATOR.search(line):  # it is found as one, and may begin in the middle of the line
        return False
    if "@" in line and _WROTE.search(line):
        return True
    return any(map(str.isdigit, line)) and any(pattern.match(line) for pattern in _wrote_headers())


@cache
def _wrote_headers() -> list[re.Pattern[str]]:
    """ "On …, … wrote:" in a dozen languages. They backtrack, so they see one short line."""
    from mailparser_reply.constants import MAIL_LANGUAGES

    known = (language.get("wrote_header") for language in MAIL_LANGUAGES.values())
    return [re.compile(pattern, re.I) for pattern in known if pattern]


def _says_something(above: str) -> bool:
    written = (line for _, _, line in lines(above) if not _HEADER.match(line))
    rest = _SEPARATOR.sub(" ", "\n".join(written)).lower()
    words = re.findall(r"\w+", rest)
    return not _LEAD_IN.issuperset(words) if words else 0 < len(rest.strip()) < 4


def _is_subject(above: str) -> bool:
    """A ticket's title stands right above the headers of the mail that is its body."""
    is_line = above.count("\n") == 1 and len(above.split()) <= MAX_SUBJECT_WORDS
    return is_line and not above.rstrip().endswith((".", "?", "!"))


def _header_blocks(rows: list[Cut]) -> Iterator[list[tuple[int, int, re.Match[str]]]]:
    block = []
    for start, end, line in [*rows, (0, 0, ".")]:
        if header := _HEADER.match(line):
            block.append((start, end, header))
        elif line and block:
            yield block
            block = []


def headers(text: str) -> Iterator[Cut]:
    """A subject's words stay. One line such as "Date: …" is no header unless it has an address."""
    if ":" not in text and "[" not in text and "：" not in text:
        return
    yield from matches(_PREFIX, text[:MAX_LINE])
    for block in _header_blocks(lines(text)) if "\n" in text else ():
        is_mail = len(block) > 1 and any(h["sender"] or h["subject"] for _, _, h in block)
        for start, end, header in block:
            if header["subject"]:
                if is_mail:
                    label = text.index(header[0], start) + header.end()
                    value = text[label:end]
                    prefix = _PREFIX.match(value.lstrip())
                    spaces = len(value) - len(value.lstrip())
                    yield start, label + spaces + (prefix.end() if prefix else 0), ""
            elif end - start <= MAX_LINE or header.string.count("@") > 1:
                is_field = header["contact"] and len(header.string.split()) <= 5
                if is_mail or header["technical"] or is_field or "@" in header.string:
                    yield start, end, ""
