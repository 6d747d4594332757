"""Text that was decoded twice, and the marks of HTML, Markdown, BBCode and wikis."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from .cuts import Cut, matches

# A first byte of UTF-8 and a later one, as Latin-1 or Windows-1252 shows them; or as a Mac does.
_MISREAD = re.compile(
    "[Â-ô][\x80-¿ŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]|Ã |‚Ä|√[^\\x00-\\x7f]|¬£|вЂ|[РС][°-ї]Р"
)
_WORD = re.compile(r"[^ \t\n]{1,200}(?:(?<=Ã) )?")
_QUOTED_PRINTABLE = re.compile(r"=\n|=(?:20|3D|0D|0A|09)|=[C-F][0-9A-F](?:=[89AB][0-9A-F]){1,3}")
_IS_PRINTABLE = re.compile(r"=20$|=[C-F][0-9A-F]=[89AB][0-9A-F]|[a-z]=\n[a-z]", re.M)

_ENTITY = re.compile(r"&(?:amp;){0,3}(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,40}+)((?:\s[^<>]*+)?)/?>|<[!?][^<>]*+>")
_BLOCKS = "p div br hr li ul ol tr td th table h1 h2 h3 h4 h5 h6 blockquote pre section footer body"
BLOCKS = frozenset(_BLOCKS.split())
_UNCLOSED = BLOCKS | {"img", "meta", "link", "html", "span", "font", "a", "b", "i", "wbr", "col"}
_HIDDEN = re.compile(r"<!--|<(style|script|head|xml)(?=[\s>])", re.I)
_QUOTE = re.compile(
    r"<blockquote\b|\[quote[]=]|<div\s[^<>]{0,200}(?:gmail_quote|yahoo_quoted|divRplyFwdMsg)", re.I
)
_QUOTE_END = re.compile(r"</blockquote>|\[/quote]", re.I)
_MARKS = re.compile(
    r"""\[/?(?:b|u|url|img|quote|code|size|color|font|list|center|spoiler)(?:=[^][\n]{0,300}+)?]
    | \[/i] | \[i](?=[^][]{1,300}+\[/i])
    | \{(?:code|color|quote|noformat|panel)(?::[^{}\n]{0,100}+)?}
    | !\[[^][\n]{0,200}+]\([^()\s]{1,2000}+\) | \[(?:cid|image):[^][\n]{0,200}+]
    | ![\w-]{1,80}+\.(?:png|jpe?g|gif)(?:\|[^!\n]{0,80}+)?!
    | ^\#{1,6}\ (?=[^\W\d]) | ^h[1-6]\.\ | ^```\w{0,20}$ | _x000[AD]_
    """,
    re.I | re.M | re.X,
)
_WRAPPED = re.compile(
    r"""\[([^][\n]{1,200}+)]\((?:https?:|mailto:|/|\#)[^()\s]{0,2000}+\)
    | <https?://[^<>|\s]{1,2000}+\|([^<>\n]{1,200}+)>
    | (?<![\w*])\*\*(?=\S)([^*\n]{1,2000}+)\*\*(?![\w*])
    """,
    re.X,
)
_MAY_HAVE_MARKS = re.compile(r"[\[{#`*|]|_x0|h\d\. |![\w-]")
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?:(?:\\r)?\\n)++|\\r\\n|(?<=[.,!?])\\n")


def garbled(text: str) -> Iterator[Cut]:
    """Word by word, since a mail often joins parts that were decoded differently."""
    if "=" in text and _IS_PRINTABLE.search(text):
        for found in _QUOTED_PRINTABLE.finditer(text):
            coded = bytes.fromhex(found[0].replace("=", ""))
            yield *found.span(), coded.decode(errors="replace")
    elif not text.isascii() and _MISREAD.search(text):
        for found in _WORD.finditer(text):
            if not found[0].isascii() and (fixed := _repaired(found[0])) != found[0]:
                yield *found.span(), fixed + " " if found[0][-1] == " " else fixed


@lru_cache(maxsize=4096)
def _repaired(word: str) -> str:
    import ftfy

    return ftfy.fix_encoding(word)


def entities(text: str) -> Iterator[Cut]:
    if "&" in text:
        for found in _ENTITY.finditer(text):
            meant = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", found[0]))
            if not meant.endswith(";") or meant == ";":
                yield *found.span(), " " if meant.isspace() else meant


def hidden(text: str) -> Iterator[Cut]:
    """Comments, styles and scripts, with what they hold."""
    at, unclosed = 0, set[str]()
    while "<" in text and (found := _HIDDEN.search(text, at)):
        closer, at = f"</{found[1].lower()}>" if found[1] else "-->", found.end()
        if closer not in unclosed and (end := re.compile(closer, re.I).search(text, at)):
            yield found.start(), (at := end.end()), " "
        else:
            unclosed.add(closer)
        if len(unclosed) > 1:
            return


def quoted_blocks(text: str) -> Iterator[Cut]:
    """From the first mark of a quotation to the last, or else to the end."""
    if ("<" in text or "[" in text) and (found := _QUOTE.search(text)):
        ends = [end.end() for end in _QUOTE_END.finditer(text, found.end())]
        yield found.start(), ends[-1] if ends else len(text), "\n"


def tags(text: str) -> Iterator[Cut]:
    """Only where the text is markup: "centre a <div>" and "List<String>" are what was written."""
    found = list(_TAG.finditer(text)) if "<" in text else []
    closed = {tag[2].lower() for tag in found if tag[1]}

    def is_certain(tag: re.Match[str]) -> bool:
        name = (tag[2] or "").lower()
        return name in closed or name == "br" or tag[0].endswith("/>") or '="' in tag[0]

    if any(map(is_certain, found)) or (found and text.startswith("<p>")):
        for tag in found:
            name = (tag[2] or "").lower()
            if name in BLOCKS:
                yield *tag.span(), "\n"
            elif not name or name in _UNCLOSED or is_certain(tag):
                yield *tag.span(), " " if _parts_words(text, tag) else ""


def _parts_words(text: str, tag: re.Match[str]) -> bool:
    return text[tag.end() : tag.end() + 1] == "<" and bool(tag[1])


def marks(text: str) -> Iterator[Cut]:
    """A link's words and emphasised words stay."""
    if "\\n" in text:
        yield from matches(_ESCAPED_BREAK, text, "\n")
    if _MAY_HAVE_MARKS.search(text):
        yield from matches(_MARKS, text)
        for found in _WRAPPED.finditer(text):
            start, end = found.span(found.lastindex or 0)
            yield from ((found.start(), start, ""), (end, found.end(), ""))
