"""Rules for the frame of a mail: headers, earlier messages, greetings and signatures.

A phrase such as "From:", "wrote:" or "Thanks," is never enough, since people write these too. It
must come with what only a mail has: an address, a program's labels, or a name where one is signed.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from ..function_words import function_words
from .contacts import (
    EMAIL,
    LETTERS,
    LINKING,
    has_contact,
    is_card_line,
    is_english,
    is_name,
    is_sentence,
)
from .cuts import Cut, Line, apply_cuts, cut_matches, lines, merge_cuts

MAX_LINE = 240  # characters: a program's lines are shorter, and the bound keeps matching linear
MAX_CARD_LINES = 12  # the longest signatures in company mail
MAX_TAIL = 300  # characters, of a signature that has lost its line breaks
MAX_NOTE_WORDS = 12  # of a title, or of a note such as "Please see below"
SIGNATURE_MARK = "\n\f\n"  # left where a signature stood, so that `boilerplate` knows what is below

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
    roles = {field.role for field in block if _is_datum(field)}
    routing = (field for field in block if field.role in ("sender", "route", "mail", "protocol"))
    return (
        any(EMAIL.search(field.value) and _is_datum(field) for field in routing)
        or ("sender" in roles and not roles.isdisjoint(("mail", "subject", "protocol")))
        or sum(field.role == "protocol" for field in block) > 1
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
        |mensaje\ (?:original|reenviado)|messaggio\ originale|oorspronkelijk\ bericht)\ ?[-_=]{0,80}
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
        is_told = is_sentence(match[0]) or re.search(r"\b(?:the|they|he|she) ", match[0])
        is_stamped = "@" in match[0] or _TIMESTAMP.search(match[0])
        is_marked = _QUOTED_LINES.match(text, match.end())
        if not is_told and (is_stamped or (is_marked and re.search(r"\d", match[0]))):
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


_GREETING = re.compile(
    r"\s*+(?:hi|hello|hey|dear|good (?:morning|afternoon)|greetings|hallo|guten (?:tag|morgen)"
    r"|sehr geehrte[rs]?|bonjour|hola|olá|ciao|to whom it may concern)\b"
    r"(?P<whom>(?: [\w.'/&-]{1,20}+){0,4}) ?(?:[,:]|[!.]?(?=\r?$))",
    re.I | re.M,
)
_ADDRESSEES = re.compile(
    r"(?i)\b(?:team|all|there|everyone|sirs?|madam|mrs?|ms|dr|support|it|help|desk|service|"
    r"colleagues|folks|guys)\W*$"
)
_FORMAL = (
    r"(?:(?:with|many|thanks (?:and|&)) )?(?:(?:very )?(?:kind(?:est)?|best|warm(?:est)?) )?regards"
    r"|(?:with )?(?:best|warm(?:est)?) wishes|yours (?:sincerely|faithfully|truly)"
    r"|sincerely(?: yours)?|respectfully|cordially|(?:bien )?cordialement|atenciosamente"
    r"|(?:(?:mit )?freundliche[nm]?|beste|liebe|viele) gr(?:ü|ue?)(?:ß|ss)(?:en?)?|atentamente"
    r"|(?:un saludo|saludos)(?: cordiales)?|cordiali saluti|met vriendelijke groet(?:en)?"
    r"|med (?:venlig hilsen|vänliga hälsningar)|s pozdravem|z poważaniem|pozdrawiam|с уважением"
)
_CASUAL = (
    r"(?:many )?thank(?:s| you)(?: (?:again|in advance|a lot|so much|very much))?|cheers"
    r"|(?:all the |with )?best|warmly|take care|br|rgds|thx|mfg|vg|lg|mvh|gru(?:ß|ss)|danke|gracias"
)
_CLOSING = re.compile(
    rf"(?:(?P<formal>{_FORMAL})|{_CASUAL})(?:[ ,.!]*+$|(?(formal),? |, )(?P<name>.+))", re.I
)
_RUN_ON = re.compile(
    rf"(?<= )(?=[A-Z])(?i:{_FORMAL}|{_CASUAL})\b|(?<=[.!?] )(?:--|[—–~]) ?(?=[A-Z])"
)
_ANY_CLOSING = re.compile(r"\D{2,30},")
_RULE = re.compile(r"[-_=*~—–]{2,}")
_DEVICE = re.compile(
    r"(?:^|(?<= )(?-i:(?=[A-Z])))(?:sent (?:from|via|with|using)|get outlook for|von meinem"
    r"|gesendet von|envoyé de(?:puis)?|enviado d(?:esde|o)|inviato da|verzonden vanaf|sendt fra"
    r"|skickat från|отправлено с) (?:[\w&-]{1,20}+ ){0,4}?"
    r"(?:\w{0,5}phone|ipad|android|ios|device|mobile|galaxy|blackberry|tablet|windows|outlook"
    r"|\w{0,6}mail)(?: (?:for|gesendet|smartphone|device|(?-i:[A-Z\d]\w{0,12}|i[A-Z]\w{1,5}))){0,4}"
    r"\.?[ \r]*+$",
    re.I | re.M,
)
_LEGAL_NOTICE = re.compile(
    r"(?<=\n)(?:(?:confidentiality notice|disclaimer): )?(?:if you are not the intended"
    r"|(?:the (?:information|contents?) (?:\w{2,9} ){1,2})?this (?:e-?mail|message|communication))"
    r"(?:[^\n]++|(?<![.!\n\r])\r?\n(?=[a-z]))*+",
    re.I,
)
_LEGAL_TERM = re.compile(r"confidential|privileged|intended|addressee|prohibited|delete it", re.I)
_COPYRIGHT = re.compile(
    r"(?<![^\s.])(?:(?:Crown )?Copyright )?(?:© ?|\([cC]\) )(?:19|20)\d\d,? [A-Z][^\n]{0,140}$"
)
FIRST_PERSON = re.compile(r"\b(?:i|(?<!from )my|me|ich|mein\w*|je|mon|yo|ik|mijn|я)\b", re.I)


def signatures(text: str) -> Iterator[Cut]:
    """Cut greetings, closings, business cards, and the notices of devices and lawyers."""
    rows = lines(text)
    for row in rows[:4]:  # a title and headers may come first
        if greeting := _GREETING.match(text, row.start, row.end):
            whom = greeting["whom"].strip()
            if not whom or _ADDRESSEES.search(whom) or is_name(whom, greeting[0].islower()):
                yield *greeting.span(), ""
    for i in range(1, len(rows)):
        if length := _signature_length(text, rows[i - 1], rows[i : i + MAX_CARD_LINES]):
            yield rows[i].start, rows[i + length - 1].end, SIGNATURE_MARK
    tail = max(0, len(text) - MAX_TAIL)
    for match in _RUN_ON.finditer(text, tail):
        line = text[match.start() :].partition("\n")[0].strip()
        closing = _CLOSING.fullmatch(line)
        name = closing["name"] if closing else line.lstrip("-—–~ ") if line[0] in "-—–~" else None
        if name and (is_card_line(name) if closing and closing["formal"] else is_name(name)):
            yield match.start(), match.start() + len(line), SIGNATURE_MARK
    if re.search(r"(?i)en[tvd]|outlook|invia|verzon|skick|отпр", text[tail:]):
        yield from ((*match.span(), "") for match in _DEVICE.finditer(text, tail))
    if "©" in text or ") " in text:
        yield from ((*match.span(), "") for match in _COPYRIGHT.finditer(text, tail))
    for start, end, _ in cut_matches(_LEGAL_NOTICE, text) if len(rows) > 1 else ():
        notice = text[start:end].lower()
        if len(set(_LEGAL_TERM.findall(notice))) > 1 and not FIRST_PERSON.search(notice):
            yield start, end, ""


def _signature_length(text: str, above: Line, rows: list[Line]) -> int:
    """Count the lines of the signature that begins these rows. It ends where a statement begins."""
    line = rows[0].text
    if len(line) > MAX_LINE or above.text.endswith(":"):
        return 0
    is_apart = text.count("\n", above.end, rows[0].start) > 1
    caseless = line.islower() and not any(row.text[0].isupper() for row in rows[:2])
    closing = _CLOSING.fullmatch(line)
    is_announced = closing or _RULE.fullmatch(line) or (is_apart and _ANY_CLOSING.fullmatch(line))
    if not is_announced and not ((is_apart or above.text[-1] in ".?!") and is_name(line, caseless)):
        return 0
    card = list(takewhile(lambda row: is_card_line(row, caseless), (r.text for r in rows[1:])))
    contacts = [i + 1 for i, row in enumerate(card) if has_contact(row)]
    if caseless:  # with no capitals to go by, a card ends at its last contact, or at the name
        card = card[: max(contacts, default=1 if is_announced else 0)]
    if not is_announced:  # a list of names has no contact, and seldom ends a text with a title
        is_last = is_apart and 1 < len(rows) == len(card) + 1 <= 3 and "," not in line
        is_card = contacts or has_contact(line) or (is_last and is_english(card[0].split()[0]))
        return 1 + len(card) if is_card else 0
    if closing and closing["name"]:
        is_signed = is_card_line if closing["formal"] else is_name
        return 1 + len(card) if is_signed(closing["name"], caseless) else 0
    is_expected = closing and card and (closing["formal"] or card[0].isalpha())  # "Cheers, Mark"
    if is_expected or (card and is_name(card[0], caseless)):
        return 1 + len(card)
    return int(bool(closing and (closing["formal"] or (is_apart and len(rows) == 1))))


_NAME_BOUNDARY = re.compile(r"\n|(?<=[.!?])\s|\s(?:[|•·]|[-–—~^]{1,2}+(?= ?[A-Z]))")


def trailing_name(text: str) -> Iterator[Cut]:
    """Cut a name that ends a text with no closing. It is used where the corpus has many."""
    start = len(text)
    for word in reversed(list(LETTERS.finditer(text, max(0, start - MAX_TAIL)))):
        if word[0] not in LINKING and (not word[0][0].isupper() or word[0] == "I"):
            break
        start = word.start()
    if start == len(text):
        return
    boundary = _NAME_BOUNDARY.search(text, len(text[:start].rstrip(" \t\r\n\f|•·-–—~^(*")))
    if boundary and text[: boundary.start()].strip():
        ending = text[boundary.end() :].strip(" \n\r\f|•·-–—~^")
        is_sentence = ending.endswith(".") and len(ending.split()) < 4
        if not is_sentence and is_name(ending.partition("\n")[0]):
            yield boundary.start(), len(text), ""
