"""Greetings, signatures and the commonest legal notices. Other notices are found as boilerplate."""

import re
from collections.abc import Iterator
from functools import cache

from .cuts import Cut, lines, matches
from .links import PHONE
from .phrasebook import patterns, phrases

MAX_LINES, MAX_LINE = 25, 160  # of a signature
MAX_WORDS = 60  # of one that no closing announces
MAX_TAIL = 400  # of one that has lost its line breaks

_FORMAL = (
    r"(?:(?:with|many|thanks (?:and|&)) )?(?:(?:very )?(?:kind(?:est)?|best|warm(?:est)?) )?regards"
    r"|many thanks|(?:with )?(?:best|warm(?:est)?) wishes|yours (?:sincerely|faithfully|truly)"
    r"|sincerely(?: yours)?|respectfully|cordially|(?:bien )?cordialement|atenciosamente"
    r"|(?:mit )?freundliche[nm]? gr(?:ü|ue)(?:ß|ss)(?:en?)?|met vriendelijke groet(?:en)?"
)
_CASUAL = (
    r"(?:many )?thanks(?: (?:again|in advance|a lot|so much))?"
    r"|thank you(?: (?:very much|in advance))?|cheers"
    r"|(?:all the |with )?best|warmly|yours|take care|talk soon|br|rgds|thx|ta|mfg|vg|lg"
    r"|(?:thank(?:s| you),? (?:and )?)?have a (?:great|good|nice|lovely) (?:day|week(?:end)?)"
)
_GREETING = re.compile(
    r"(?:hi|hello|hey|dear|good (?:morning|afternoon|evening|day)|greetings|hallo"
    r"|guten (?:tag|morgen)|sehr geehrte[rs]?|bonjour|hola|olá|ciao|to whom it may concern)\b"
    r"(?P<whom>(?: [\w.'/&-]{1,20}+){0,4}) ?(?P<mark>[,:!.]?)",
    re.I,
)
_ADDRESSED = re.compile(
    r"\s*+(?:(?:Hi|Hello|Hey|Good (?:morning|afternoon|evening))"
    r"(?: (?:team|all|there|support|[A-Z][a-z]{2,20}))?|Dear(?: [\w./]{1,20}+){1,4}),"
)
_RUN_ON = re.compile(
    rf"(?:(?<=[.!? ] )|(?<= )(?=Thanks,|Regards|Cheers,|Sincerely,))"
    rf"(?i:(?:{_FORMAL}),?|(?:{_CASUAL}),)\ +(?=[A-Z][a-z]+\b(?!'))"
    r"|(?<= )(?:Kind|Best|Warm|Yours) (?i:regards|wishes|sincerely|faithfully)\b(?! to| for)"
    r"|(?<=[.!?] )(?:--|[—–~]) ?(?=[A-Z][a-z]+(?: [A-Z][\w.]*+)?(?:$|,| \|))"
)
_DEVICE = re.compile(
    r"(?:^|(?<=[.!?] )|(?<= )(?-i:(?=[SG])))"
    r"(?:sent (?:from|via|with|using) (?:my |mail for |yahoo |outlook|proton)"
    r"|get outlook for )(?:[\w-]{0,20} ?){0,3}?"
    r"(?:phone|ipad|android|ios|device|mobile|galaxy|blackberry|tablet|windows|mail)\b[^\n]{0,50}$",
    re.I | re.M,
)
_OTHER_DEVICE = re.compile(r"Von meinem .{1,30} gesendet|Envoyé de mon |Enviado do meu ")
_NOTICE = re.compile(
    r"""(?:(?:confidentiality\ notice|disclaimer):\ )?
        (?:this|the\ (?:information|contents?)\ (?:\w{2,9}\ ){1,2}this)
        \ (?:e-?mail|message|communication|transmission)\b[^.\n]{0,120}?
        \ (?:(?:is|are|be|contains?)\ (?:\w{3,9}\ )?(?:confidential|privileged)
            |intended\ (?:solely|only|for\ the))(?:[^\n]++|(?<![.!\n\r])\r?\n(?=[a-z]))*+
    | if\ you\ are\ not\ the\ intended\ (?:recipient|addressee)[^\n]*+
    | please\ consider\ the\ environment\ before\ printing[^\n.]{0,40}+\.?
    """,
    re.I | re.X,
)
_MAY_HAVE_NOTICE = ("onfidential", "rivileged", "intended", "before printing")
_COPYRIGHT = re.compile(
    r"(?:(?:Crown )?Copyright (?:© ?|\([cC]\) )?|© ?|\([cC]\) )"
    r"(?:19|20)\d\d,? (?=[A-Z])[^\n]{0,140}$"
)
_ROLE = re.compile(
    r"\b(?:manager|director|officer|engineer|analyst|assistant|coordinator|consultant|specialist"
    r"|president|executive|administrator|head of|ceo|department|ltd|llc|inc|gmbh|plc|llp)\b"
    r"|\b(?:tel|phone|mob|mobile|fax|ext|[tmef])[.:] ?\S|@\w+\.|www\.|https?:| [|•·] ",
    re.I,
)
_RULE = re.compile(r"[-_=*~—–]{2,}")
_NO_CARD = re.compile(r"^.{0,19}:|\d:\d\d|[.?]$")
_GOES_ON = re.compile(r"\bI\b|\?")
_POSTSCRIPT = re.compile(r"p\.? ?s\b", re.I)


@cache
def _closing() -> re.Pattern[str]:
    """A line that begins a signature, with the phrases of a dozen more languages."""
    known = (phrase.rstrip(",，.") for phrase in phrases("signatures"))
    others = "|".join(phrase for phrase in known if not phrase.startswith("/"))
    return re.compile(
        rf"(?:(?P<formal>{_FORMAL})|{_CASUAL}|{others})(?: ?[,，!./]+ ?(?P<name>.*)|$)", re.I
    )


def signatures(text: str) -> Iterator[Cut]:
    if "\n" in text:
        rows = [row for row in lines(text) if row[2]]
        yield from _greetings(rows[:4])
        yield from _signature(rows[1:][-MAX_LINES:], text)
    if found := _ADDRESSED.match(text):
        yield *found.span(), ""
    tail = max(0, len(text) - MAX_TAIL)
    end = text[tail:]
    if any(
        mark in end for mark in (", ", "hanks", "egards", "ishes", "Yours", "--", "—", "–", "~")
    ):
        for found in _RUN_ON.finditer(text, tail):
            rest = text[found.end() :].strip(", \r\n")
            name = re.split(r"[.\n,|]|  ", rest, maxsplit=1)[0].split()
            if "\n\n" not in rest and _is_run_on_name(name, rest):
                yield found.start(), len(text), ""
    if "ent " in end or "utlook for" in end:
        yield from ((*found.span(), "") for found in _DEVICE.finditer(text, tail))
    if any(mark in end for mark in ("©", "(C) ", "(c) ", "Copyright ")):
        yield from ((*found.span(), "") for found in _COPYRIGHT.finditer(text, tail))
    if any(mark in text for mark in _MAY_HAVE_NOTICE):
        for start, stop, put in matches(_NOTICE, text):
            if text[max(0, start - 2) : start].strip(" \n.!?:*") == "" or text[start].isupper():
                yield start, stop, put


def _is_run_on_name(words: list[str], rest: str) -> bool:
    """In "Thanks, Maria was lovely" and "Thanks, Maria. I will be back" the writer goes on."""
    return not words or (_is_titled(words) and not _GOES_ON.search(rest))


def _greetings(rows: list[Cut]) -> Iterator[Cut]:
    for start, end, line in rows:
        found = _GREETING.fullmatch(line)
        if found and (found["mark"] in (",", ":") or len(found["whom"].split()) <= 1):
            yield start, end, ""


def _signature(rows: list[Cut], text: str) -> Iterator[Cut]:
    """From the first line that begins one to the end, or to where the message goes on."""
    for i, (start, end, line) in enumerate(rows):
        if len(line) > MAX_LINE:
            continue
        below = [row[2] for row in rows[i + 1 :]]
        closing = _closing().match(line)
        if (
            closing
            and not _is_name(closing["name"] or "")
            and not _closing().match(closing["name"])
        ):
            closing = None
        if closing:
            begins = bool(closing["formal"] or closing["name"]) or not below or _is_signed(below[0])
        elif _RULE.fullmatch(line):
            begins = text[start:end] == "-- " or not below or _is_card(below) or line == "--"
        elif line.endswith(",") and len(line.split()) <= 6:  # a closing, in any words
            begins = bool(below) and _is_person(below[0]) and _follows_prose(text, start)
        else:
            begins = _is_name(line) and _is_card([line, *below]) and _follows_prose(text, start)
        if begins:
            is_sure = line == "--" or bool(closing)
            yield start, _resumes(rows[i + 1 :], is_sure, line != "--") or len(text), ""
            return
        if closing or (len(line) < 60 and _is_device(line)):
            yield start, end, ""


def _resumes(below: list[Cut], is_sure: bool, may_go_on: bool) -> int | None:
    """Where the message goes on: at a postscript, the writer's own voice, or much more prose."""
    is_long = not is_sure and sum(len(line.split()) for _, _, line in below) > MAX_WORDS
    for start, _, line in below:
        is_prose = len(line.split()) > 6 and not _is_titled(line.split())
        goes_on = is_long or (may_go_on and _GOES_ON.search(line))
        if _POSTSCRIPT.match(line) or (is_prose and goes_on):
            return start
    return None


def _is_device(line: str) -> bool:
    """ "Sent from my phone" in other languages. In English, "Sent from my home" may be said."""
    is_known = any(pattern.match(line) for pattern in patterns("sent_from"))
    return (is_known and not line.lower().startswith("sent ")) or bool(_OTHER_DEVICE.match(line))


def _is_name(line: str) -> bool:
    """Whether it begins with a person's or a team's name, and is no sentence."""
    words = re.split(r"[,|•·(]| [-–—] ", line, maxsplit=1)[0].strip("-–—~ ").split()
    if len(words) <= 2 and not line.endswith((".", "?", "!", ":")):
        return all(word[0].isalpha() for word in words)
    return len(words) <= 8 and _is_titled(words) and not line.endswith(("?", "!", ":"))


def _is_signed(line: str) -> bool:
    """A mail server may add its notice to the line of the name."""
    return _is_name(line) or all(word.istitle() and word[1:] for word in line.split()[:3])


def _is_person(line: str) -> bool:
    words = re.split(r"[,|(]", line, maxsplit=1)[0].split()
    is_short = 0 < len(words) <= 4 and not line.endswith((".", "?", "!", ":", ","))
    return is_short and all(word[0].isupper() for word in (words[0], words[-1]))


def _is_titled(words: list[str]) -> bool:
    return 3 * sum(not word[0].islower() for word in words) >= 2 * len(words)


def _is_card(rows: list[str]) -> bool:
    """A name and a role or a way to reach it, as on a business card."""
    if not _is_titled(rows[0].split()[:3]) or _NO_CARD.search(rows[0]):
        return False
    card = []
    for row in rows[:6]:
        if len(row) > MAX_LINE or not (_is_titled(row.split()) or len(row.split()) <= 5):
            break
        card.append(row)
    joined = "\n".join(card)
    return len(joined.split()) > 2 and bool(_ROLE.search(joined) or PHONE.search(joined))


def _follows_prose(text: str, start: int) -> bool:
    """After a blank line or a sentence, and not under a title or a list's heading."""
    above = text[max(0, start - 10) : start]
    is_apart = above.count("\n") > 1 and not above.rstrip().endswith(":")
    return is_apart or above.rstrip().endswith((".", "?", "!"))
