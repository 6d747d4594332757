"""Rules for greetings, signatures, and the notices of devices and lawyers.

A closing or a line of dashes is never enough, since people write on below them. A signature needs a
name, and ends at the first line that states something.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from .contacts import (
    LETTERS,
    LINKING,
    could_be_name,
    has_contact,
    is_card_line,
    is_english,
    is_name,
)
from .cuts import Cut, Line, cut_matches, lines

MAX_LINE = 240  # characters: a program's lines are shorter, and the bound keeps matching linear
MAX_CARD_LINES = 12  # the longest signatures in company mail
MAX_TAIL = 300  # characters, of a signature that has lost its line breaks
SIGNATURE_MARK = "\n\f\n"  # left where a signature stood, so that `boilerplate` knows what is below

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
    rf"(?:(?P<formal>{_FORMAL})(?: ?/ ?[\w ]{{1,30}}+)?|{_CASUAL})"  # or in two languages
    r"(?:[ ,.!]*+$|(?(formal),? |, )(?P<name>.+))",
    re.I,
)
_RUN_ON = re.compile(rf"(?<= )(?=[A-Z])(?i:{_FORMAL}|{_CASUAL})\b")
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
    r"(?:(?<=\n)|(?<=[.!?] ))(?:(?:confidentiality notice|disclaimer): )?"
    r"(?:if you are not the intended"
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
            is_named = could_be_name(whom) or is_name(whom, greeting[0].islower())
            if not whom or _ADDRESSEES.search(whom) or is_named:
                yield *greeting.span(), ""
    for i in range(1, len(rows)):
        if length := _signature_length(text, rows[i - 1], rows[i : i + MAX_CARD_LINES]):
            yield rows[i].start, rows[i + length - 1].end, SIGNATURE_MARK
    tail = max(0, len(text) - MAX_TAIL)
    for match in _RUN_ON.finditer(text, tail):
        line = text[match.start() :].partition("\n")[0].strip()
        if (closing := _CLOSING.fullmatch(line)) and _signs(closing, closing["name"] or ""):
            yield match.start(), match.start() + len(line), SIGNATURE_MARK
    if re.search(r"(?i)en[tvd]|outlook|invia|verzon|skick|отпр", text[tail:]):
        yield from ((*match.span(), "") for match in _DEVICE.finditer(text, tail))
    if "©" in text or ") " in text:
        yield from ((*match.span(), "") for match in _COPYRIGHT.finditer(text, tail))
    for start, end, _ in cut_matches(_LEGAL_NOTICE, text) if _LEGAL_TERM.search(text) else ():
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
        card = card[: max(contacts, default=1 if closing and closing["formal"] else 0)]
    if closing and closing["name"]:
        return 1 + len(card) if _signs(closing, closing["name"]) else 0
    if closing:
        is_last = closing["formal"] or (is_apart and len(rows) == 1)
        is_signed = card and (caseless or _signs(closing, card[0]))
        return 1 + len(card) if is_signed else int(bool(is_last))
    if is_announced:
        is_sure = contacts or text[rows[0].start : rows[0].end] == "-- "  # as RFC 3676 has it
        is_signed = card and (is_name(card[0], caseless) or (is_sure and could_be_name(card[0])))
    else:  # a list of names has no contact, and seldom ends a text with a job title
        is_person = sum(not is_english(word) for word in LETTERS.findall(line)) > 1
        is_last = is_apart and is_person and 1 < len(rows) == len(card) + 1 <= 3
        has_title = is_last and is_english(card[0].split()[0])
        is_signed = bool(contacts or has_contact(line) or has_title)
    return 1 + len(card) if is_signed else 0


def _signs(closing: re.Match[str], name: str) -> bool:
    """Test whether a closing is followed by who signs. "Thanks," also comes before other things."""
    return bool(name) and (is_card_line(name) if closing["formal"] else could_be_name(name))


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
