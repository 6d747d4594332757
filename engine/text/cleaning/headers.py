"""Mail headers, and a form's lines for name and telephone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from .cuts import Cut, lines, matches
from .phrasebook import patterns

MAX_LINE = 240

Role = Literal["sender", "subject", "technical", "contact", "routing", "other"]
_ROLES: dict[Role, str] = {
    "sender": "from|von|de|da|van|från|fra|od|от|от кого|发件人|보낸 ?사람",
    "subject": "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět"
    "|тема|主题|제목",
    "technical": r"received from|(?:message|thread|list)-\w+|in-reply-to|mime-version|return-path"
    r"|(?:content|x|dkim|arc|accept|delivered|authentication)-[\w-]+",
    "contact": r"(?:(?:first|last|full|user|customer|contact) ?)?name|e-?mail(?: address)?|tel"
    r"|telefon|(?:tele)?phone(?: number)?|mobile|fax|customer number",
    "routing": "bcc|reply-to|importance|priority|attachments|lines|received|references|enviado el"
    "|enviada em|кому|дата|отправлено",
}
_LABEL = re.compile(r"\*{0,2}([^\W\d][\w -]{0,40}+)[:：](?!//)\*{0,2}")
_PREFIX = re.compile(
    r"^(?:subject: ?)?(?:(?:re|fwd?|aw|wg|sv|答复|回复|转发) ?: ?|\[(?:external|ext|spam)] ?){1,8}"
    r"|^subject: ",
    re.I,
)
_RUN_ON = re.compile(
    r"^from: [^\n]{1,120}? (?:to|sent|date): [^\n]{1,300}? subject: (?:(?:re|fwd?): ?){0,8}", re.I
)
_SPEAKER = re.compile(r"^[\[(][\d/., -]{0,12}\d:\d\d[\d: APMapm]{0,6}[])] [^\n:]{1,40}+: ", re.M)


class Header(NamedTuple):
    start: int
    value: int
    """Where what follows the label begins."""
    end: int
    role: Role


@lru_cache(maxsize=4096)
def _role(label: str) -> Role:
    for role, names in _ROLES.items():
        if re.fullmatch(names, label.strip(), re.I):
            return role
    twice = f"{label}: x\n{label}: x"  # the library knows a header only in a block
    return "routing" if any(p.match(twice) for p in patterns("from_header")) else "other"


def blocks(text: str) -> Iterator[list[Header]]:
    """Runs of lines that begin with a label. An indented line goes on with the one above."""
    block: list[Header] = []
    for start, end, line in lines(text):
        if label := _LABEL.match(line):
            block.append(
                Header(start, text.index(label[0], start) + label.end(), end, _role(label[1]))
            )
        elif line and block and start == block[-1].end + 1 and _is_folded(text[start], block[-1]):
            block[-1] = block[-1]._replace(end=end)
        elif line and block:
            yield block
            block = []
    if block:
        yield block


def _is_folded(first: str, above: Header) -> bool:
    return first in " \t" and above.role in ("technical", "routing")


def is_mail(block: list[Header], having: tuple[Role, ...] = ("sender", "subject")) -> bool:
    known = [header.role for header in block if header.role != "other"]
    return len(known) > 1 and any(role in having for role in known)


def is_header(line: str) -> bool:
    return bool((label := _LABEL.match(line)) and _role(label[1]) != "other")


def headers(text: str) -> Iterator[Cut]:
    """A subject's words stay. One line such as "Date: …" is no header unless it has an address."""
    if ":" not in text and "[" not in text and "：" not in text:
        return
    yield from matches(_PREFIX, text[:MAX_LINE])
    yield from matches(_SPEAKER, text)
    if run_on := _RUN_ON.match(text):
        yield *run_on.span(), ""
    for block in blocks(text) if "\n" in text else ():
        in_mail = is_mail(block)
        contacts = [header.start for header in block if header.role == "contact"] or [0]
        for start, at, end, role in block:
            value = text[at:end]
            if role == "other" and contacts[0] < start < contacts[-1] and len(value.split()) <= 3:
                role = "contact"  # such as "Browser: …", among the fields about the sender
            if role == "subject" and in_mail:
                prefix = _PREFIX.match(value.lstrip())
                yield start, end - len(value.lstrip()) + (prefix.end() if prefix else 0), ""
            elif role in ("subject", "other") or (run_on and start == 0):
                continue
            elif len(value) <= MAX_LINE or role == "technical" or value.count("@") > 1:
                is_field = role == "contact" and len(value.split()) <= 4
                is_address = "@" in value and len(value.split()) <= 6
                if in_mail or role == "technical" or is_field or is_address:
                    yield start, end, ""
