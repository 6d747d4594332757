"""Rules for a mail's headers, and for the earlier messages under a reply.

"From:" or "wrote:" is never enough, since people write these too. It must come with what only a
program writes: an address, a timestamp, or its other labels.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..function_words import function_words
from .contacts import (
    EMAIL,
    LETTERS,
    has_contact,
    is_card_line,
    is_name,
    is_sentence,
)
from .cuts import Cut, apply_cuts, lines, merge_cuts
from .signatures import MAX_LINE, signatures

MAX_NOTE_WORDS = 12  # of a title, or of a note such as "Please see below"

_ROLES = {
    "sender": "from|von|de|da|van|från|fra|od|от|от кого|发件人|보낸 ?사람",
    "subject": "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět"
    "|тема|主题|제목",
    "mail": "b?cc|sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt"
    "|odesláno|wysłano|отправлено|发送时间|抄送|보낸 ?날짜|참조|reply-to|importance|attachments",
    "route": "to|an|à|para|a|aan|till?|do|komu|кому|收件人|받는 ?사람|dat[eao]|datum|fecha|дата"
    "|priority|organi[sz]ation|lines|references|sender|newsgroups|path|distribution",
    "protocol": r"received(?: from)?|message-id|in-reply-to|mime-version|return-path"
    r"|content-(?:type|transfer-encoding)|(?:x|dkim|arc|list|thread|delivered|nntp)-[\w-]+",
    "name": "(?:(?:first|last|full|user|customer|contact) ?)?name",
    "contact": r"e-?mail(?: address)?|tel|telefon|(?:tele)?phone(?: number)?|mobile|fax"
    "|customer number",
    "client": "browser|language",
    "body": "summary|message|description|comments?",
}
_HEADER_ROLES = ("sender", "subject", "mail", "route", "protocol")
_LABEL = re.compile(r"\*{0,2}([^\W\d][\w -]{0,40}+)[:：](?!//)\*{0,2}")
_REPLY = r"(?:(?:re|fwd?|aw|wg|sv|答复|回复|转发) ?: ?|\[(?:external|ext|spam)] ?){1,8}"
_REPLY_PREFIX = re.compile(rf" ?(?:subject: ?)?{_REPLY}", re.I)
_FLAT_HEADERS = re.compile(
    rf"from: [^\n]{{1,120}}? (?:to|sent|date): [^\n]{{1,300}}? subject: (?:{_REPLY})?", re.I
)
_CHAT_SPEAKER = re.compile(
    r"^[\[(][\d/., -]{0,12}\d:\d\d[\d: APMapm]{0,6}[])] ([^\n:]{1,40}+): ", re.M
)


class Field(NamedTuple):
    """A line that begins with a label."""

    start: int
    end: int
    role: str
    value: str


@lru_cache(maxsize=4096)
def _role(label: str) -> str:
    matching = (role for role, labels in _ROLES.items() if re.fullmatch(labels, label, re.I))
    return next(matching, "other")


def _field_blocks(text: str) -> list[list[Field]]:
    """Return the runs of labelled lines. An indented line goes on with a header above it."""
    fields: list[Field | None] = []
    for start, end, line in lines(text):
        above = fields[-1] if fields else None
        if label := _LABEL.match(line):
            value = text[text.index(label[0], start) + label.end() : end]
            fields.append(Field(start, end, _role(label[1].strip()), value))
        elif above and above.role == "protocol" and text[above.end : start + 1] in ("\n ", "\n\t"):
            fields[-1] = above._replace(end=end)
        else:
            fields.append(None)
    return [list(filter(None, run)) for is_field, run in groupby(fields, bool) if is_field]


def _is_mail(block: list[Field]) -> bool:
    """Tell a mail's headers from "From: London, To: Leeds"."""
    data = [field for field in block if _is_datum(field) and field.role in _HEADER_ROLES]
    roles = [field.role for field in data]
    is_timed = any(  # a train has a "Date:" with a time too, but not to the second
        re.search(r"\d:\d\d" if field.role == "mail" else r"\d:\d\d:\d\d", field.value)
        for field in data
    )
    return (
        any(EMAIL.search(field.value) for field in data if field.role != "subject")
        or ("sender" in roles and ("subject" in roles or "protocol" in roles or is_timed))
        or roles.count("protocol") > 1
    )


def _is_datum(field: Field) -> bool:
    """Test that a value is what its label promises, as that of "Phone: rude staff" is not."""
    value = field.value.strip()
    if field.role == "contact":
        return not LETTERS.search(value) or (has_contact(value) and is_card_line(value))
    if field.role == "name":
        return not value or is_name(value, caseless=True)
    return field.role in ("subject", "body") or not is_sentence(value)


def headers(text: str) -> Iterator[Cut]:
    """Cut a mail's headers and a form's contact details. The words of the subject stay."""
    if ":" not in text and "[" not in text and "：" not in text:
        return
    if opening := _FLAT_HEADERS.match(text) or _REPLY_PREFIX.match(text):
        yield *opening.span(), ""
    yield from ((*m.span(), " ") for m in _CHAT_SPEAKER.finditer(text) if is_name(m[1], True))
    for block in _field_blocks(text) if "\n" in text else ():
        data = [field for field in block if field.role != "other" and _is_datum(field)]
        in_mail = _is_mail(block)
        details = [field.value for field in data if field.role in ("name", "contact")]
        in_form = len(details) > 1 or any(map(has_contact, details))
        for start, end, role, value in data:
            if role in ("subject", "body"):
                if in_mail or in_form:
                    prefix = _REPLY_PREFIX.match(value)
                    yield start, end - len(value) + (prefix.end() if prefix else 0), ""
            elif in_mail or (in_form and role in ("name", "contact", "client")):
                yield start, end, ""


_SEPARATOR = re.compile(
    r"""(?<![-_=])[-_=]{2,80}+\ ?(?:original\ (?:message|e-?mail|appointment)
        |forwarded\ (?:message|by)|(?:previous|reply)\ message
        |(?:ursprüngliche|weitergeleitete)\ nachricht|message\ (?:d.origine|transféré)
        |mensaje\ (?:original|reenviado)|messaggio\ originale|oorspronkelijk\ bericht)
        (?:\ ?[-_=]{2,80}+|\r?$|(?<=by))
    | begin\ forwarded\ message:
    | ^[-\#=_*]{2,9}+[^\n]{0,50}?\ above\ this\ line\b[^\n]{0,60}+
    | (?<=[^\n])\bfrom:\ [^\n:]{1,120}+(?<=\ sent):
    """,
    re.I | re.M | re.X,
)
_WROTE = (
    r"\b(?:wrote|writes|said|says|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev"
    r"|napsal|napisał)\b|写道|писал|작성"
)
# A program's line may be wrapped, or have lost its line breaks.
_ATTRIBUTION = re.compile(
    rf"""\bon\ (?=[^\n]{{0,25}}\d)[^\n]{{0,180}}?(?:\n[^\n]{{0,60}}?)?\bwrote(?::|\ ?---)
    | ^[^\n]{{0,200}}?(?:{_WROTE})[^\n]{{0,100}}?[:：](?=[ \r]*+$)""",
    re.I | re.M | re.X,
)
_MAY_ATTRIBUTE = re.compile(r"[:：][ \r]{0,9}+$|rote(?::| ?---)", re.M)
_TIMESTAMP = re.compile(r"(?:\d{4}|\d[/.]\d\d?[/.]\d)[^\n]{0,30}?\d:\d\d|:\d\d[^\n]{0,9} \d{4}")
_QUOTED_LINES = re.compile(r"\s{0,20}+(?<=\s)(\|?>|[|:#}%])[^\n]*+(?:\n\s{0,20}+\1[^\n]*+)*+")
_POINTS_DOWN = re.compile(r"\b(?:fyi|below|attached|forward(?:ed|ing))\b")


def earlier_messages(text: str) -> Iterator[Cut]:
    """Cut the mail that a program put under a reply.

    It stays where it is the message: forwarded with a bare note, or quoted and then answered.
    """
    if not any(mark in text for mark in (":", "--", "__", "：", "his line")):
        return
    cuts, quotes = list[Cut](), list[Cut]()
    read_to, has_reply = 0, False
    for start, end in sorted(_introductions(text)):
        if start < read_to:
            continue
        quote = _QUOTED_LINES.match(text, end)
        has_reply = has_reply or (not quotes and _is_message(text[read_to:start]))
        if has_reply and not quote:
            cuts.append((start, len(text), ""))
            break
        cuts.append((start, end, " "))
        quotes += [(*quote.span(), "\n")] if quote else []
        read_to = quote.end() if quote else end
    if quotes and not has_reply:
        answer = _content_words(apply_cuts(text, merge_cuts(cuts + quotes)))
        quoted = _content_words(" ".join(text[start:end] for start, end, _ in quotes))
        quotes = quotes if answer and answer.isdisjoint(quoted) else []
    yield from cuts + quotes


def _introductions(text: str) -> Iterator[tuple[int, int]]:
    """Locate where earlier messages begin. A block of headers is left for `headers` to cut."""
    if any(mark in text for mark in ("--", "__", "==", "essage:", "ent: ", "ENT: ", "his line")):
        yield from (match.span() for match in _SEPARATOR.finditer(text))
    for match in _ATTRIBUTION.finditer(text) if _MAY_ATTRIBUTE.search(text) else ():
        line = match[0]
        is_told = is_sentence(line) or re.search(r"\b(?:the|they|he|she|who) ", line)
        is_dated = _QUOTED_LINES.match(text, match.end()) and re.search(r"\d", line)
        is_stamped = "@" in line or _TIMESTAMP.search(line) or is_dated
        if re.search(r"<[^\s<>@]++@", line) or (is_stamped and not is_told):
            yield match.span()
    for block in _field_blocks(text) if "\n" in text else ():
        starts = [field.start for field in block if field.role == "sender"]
        if starts and len(block) > 1 and _is_mail(block) and not _is_title(text, starts[0]):
            yield starts[0], starts[0]


def _is_title(text: str, end: int) -> bool:
    """Test for a ticket's title, which stands right above the headers of its mail."""
    above = text[: min(end, MAX_LINE)]
    is_line = above.count("\n") == 1 and len(above.split()) <= MAX_NOTE_WORDS
    return is_line and not above.rstrip().endswith((".", "?", "!"))


def _is_message(above: str) -> bool:
    """Test whether the text above an earlier message says something itself."""
    if _REPLY_PREFIX.match(above):
        above = above.partition("\n")[2]
    written = apply_cuts(above, merge_cuts([*headers(above), *signatures(above)])).lower()
    words = LETTERS.findall(written)
    if not words:
        return 0 < len(written.strip()) < 4  # "-", "5" and an emoji are answers, and a rule is none
    if len(words) <= MAX_NOTE_WORDS and _POINTS_DOWN.search(written):
        return False
    return not {"hi", "hello", "team", "all", "please", "see", "thanks"}.issuperset(words)


def _content_words(text: str) -> set[str]:
    return {word for word in LETTERS.findall(text.lower()) if word[2:]} - set(function_words("en"))
