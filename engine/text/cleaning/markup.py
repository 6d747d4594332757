"""Rules for what a program wrote around the words: encodings, HTML, Markdown and forum marks."""

import html
import json
import quopri
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from .cuts import Cut, Span, cut_matches, gaps, lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_TAGS = 400  # parsed at once, since the time grows with the square of their depth
MAX_MARKDOWN = 2000  # characters parsed at once, for the same reason

# A long word is cut between characters: after the bytes that continue one, as Windows shows them.
_WORD = re.compile("[^ \t\n]{1,200}+[\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]{0,3}+(?:(?<=Ã) )?")
_PRINTABLE = re.compile(r"=\r?\n|=(?:20|3D|0D|0A|09)|=[C-F][0-9A-F](?:=[89AB][0-9A-F]){1,3}")
_IS_PRINTABLE = re.compile(r"[.,]=20\r?$|=[C-F][0-9A-F]=[89AB][0-9A-F]|[a-z]=\r?\n[a-z]", re.M)
_UNICODE_ESCAPES = re.compile(r"(?:\\u(?!00[01])[\da-fA-F]{4})++")
_ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});|nbsp\b)"
)


def garbled(text: str) -> Iterator[Cut]:
    """Repair word by word, since a mail often joins parts that were decoded differently."""
    if "=" in text and _IS_PRINTABLE.search(text):
        for match in _PRINTABLE.finditer(text):
            yield *match.span(), quopri.decodestring(match[0].encode()).decode(errors="replace")
    elif not text.isascii():
        for match in _WORD.finditer(text):
            if not match[0].isascii() and (repaired := _repair(match[0])) != match[0]:
                yield *match.span(), repaired + " " if match[0][-1] == " " else repaired


@lru_cache(maxsize=50_000)
def _repair(word: str) -> str:
    import ftfy

    return ftfy.fix_encoding(word) if ftfy.is_bad(word) else word


def entities(text: str) -> Iterator[Cut]:
    """Decode HTML entities and JSON escapes."""
    for match in _UNICODE_ESCAPES.finditer(text):
        yield *match.span(), json.loads(f'"{match[0]}"').encode(errors="replace").decode()
    for match in _ENTITY.finditer(text):
        decoded = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", match[0]))
        if not decoded.endswith(";") or decoded == ";":
            yield *match.span(), " " if decoded.isspace() else decoded


# CSS selectors: what a browser does not show, and what mail programs mark as quoted or signed.
HIDDEN = "style, script, xml, [hidden], [style*='display:none' i], [style*='display: none' i]"
QUOTED = (
    "[type=cite], .gmail_quote, .yahoo_quoted, .moz-cite-prefix, #divRplyFwdMsg, #divRplyFwdMsg ~ *"
)
SIGNED = "[class*=signature i], [id*=signature i]"

_BLOCKS = "p|div|br|hr|li|ul|ol|t[rdh]|tbody|table|h[1-6]|blockquote|pre|section|footer|body|center"
_ELEMENTS = rf"(?:{_BLOCKS}|a|b|i|u|em|strong|span|font|img|html|head|meta|link|\w:\w{{1,20}})"
_BLOCK = re.compile(rf"</?(?:{_BLOCKS})\b", re.I)
_OPENING = re.compile(r"<([A-Za-z][\w:.-]{0,40}+)(?=[\s>])")
_CLOSING = re.compile(r"</([A-Za-z][\w:.-]{0,40}+)>")
_IS_HTML = re.compile(
    rf"^<p>|<(?:br|hr|!doctype [^<>]{{1,200}}+)>|</{_ELEMENTS}>"
    rf"|<{_ELEMENTS}(?: ?/>|\s++[\w:-]{{1,40}}+=\S)",
    re.I,
)
_HTML_TAG = re.compile(rf"<(?:[!?/]|{_ELEMENTS}(?: ?/?>|\s++[\w:-]{{1,40}}+[=>]))", re.I)
_UNPARSED = re.compile("[<&\r\0\ue000\ud800-\udfff]")  # the parser would not return these as given
_BETWEEN_WORDS = re.compile(r">\s|</\w{1,40}+><[^/]|<img", re.I)
_CDATA = re.compile(r"<!\[CDATA\[|]]>")
_TEXT_RUN = re.compile(r"(?:^|>)(?!\s*+<)")
_NUMBERED_RUN = re.compile("\ue000(\\d+):([^\ue000]*+)")


def _has_tags(text: str) -> bool:
    """Tell HTML or XML from "centre a <div>" and "List<String>"."""
    if "<" not in text:
        return False
    return bool(_IS_HTML.search(text) or set(_CLOSING.findall(text)) & set(_OPENING.findall(text)))


def tags(text: str) -> Iterator[Cut]:
    if _has_tags(text):
        for start, end in gaps(_visible_spans(text, HIDDEN), len(text)):
            gap = text[start:end]
            breaks = "\n" * min(2, len(_BLOCK.findall(gap)))
            yield start, end, breaks or (" " if _BETWEEN_WORDS.search(gap) else "")


def elements(selector: str, text: str) -> Iterator[Cut]:
    """Cut the text of these elements, unless there is no other."""
    if "<" in text and re.search("(?i)quote|cite|divrply|signature", text) and _has_tags(text):
        outside = set(_visible_spans(text, f"{HIDDEN}, {selector}"))
        if any(text[start:end].strip() for start, end in outside):
            yield from ((*span, "") for span in _visible_spans(text, HIDDEN) if span not in outside)


def _visible_spans(text: str, hidden: str) -> list[Span]:
    """Locate the text outside the elements that `hidden` selects.

    The parser keeps no positions, so each run of text goes in with its position written before it.
    """
    from selectolax.lexbor import LexborHTMLParser

    closed = set(_CLOSING.findall(text))
    hidden += ", title" if "<head" in text.lower() else ""  # in XML a title is what someone wrote

    def mask(match: re.Match[str]) -> str:
        """Keep "<" only where it opens a tag: one of HTML's, or one that is closed later."""
        name = _OPENING.match(match.string, match.start())
        is_tag = (name and name[1] in closed) or _HTML_TAG.match(match.string, match.start())
        return "<" if is_tag else "?"

    masked = _UNPARSED.sub(mask, _CDATA.sub(lambda mark: "<!" + ">".rjust(len(mark[0]) - 2), text))
    starts = [run.end() for run in _TEXT_RUN.finditer(masked)]
    runs = [f"\ue000{a}:{masked[a:b]}" for a, b in zip(starts, [*starts[1:], None], strict=False)]
    pieces = re.split("(?=<)", masked[: starts[0]] + "".join(runs) if starts else "")
    spans = []
    for first in range(0, len(pieces), MAX_TAGS):
        tree = LexborHTMLParser("".join(pieces[first : first + MAX_TAGS]))
        for element in tree.css(hidden):
            element.decompose(recursive=False)
        for position, run in _NUMBERED_RUN.findall(tree.root.text() if tree.root else ""):
            start = int(position)  # a run may have gathered the spaces between later tags
            tag = masked.find("<", start, start + len(run))
            spans.append((start, start + len(run) if tag < 0 else tag))
    return sorted(spans)


_MAY_HAVE_MARKS = re.compile(r"[\[{#`|_\\]|'''|== |h\d\. |![\w-]")
_MARKS = re.compile(
    r"""\[(?:\*|/[a-z]{1,12}+)]                                         # forums
    | \{(?:code|color|quote|noformat|panel)(?::[^{}\n]{0,100}+)?}       # Jira
    | ![\w-]{1,80}+\.(?:png|jpe?g|gif)(?:\|[^!\n]{0,80}+)?! | ^h[1-6]\.\x20
    | \[(?:cid|image):[^][\n]{0,200}+](?!\()                            # a mail's pictures
    | ^\#{1,6}\ (?=[^\W\d]|\*) | ^```\w{0,20}$ | ^[-*]\ \[[ x]]         # Markdown's blocks
    | \{\{[^{}|\n]{1,40}+\|[^{}\n]{1,200}+}} | '{3} | ^={2,6}\ (?=\w) | \ ={2,6}$   # wikis
    | _x000[AD]_                                                        # Excel's line breaks
    | (?<!\S)[\w.\#:-]{1,40}+\ ?\{\s{0,9}+(?:margin|font|color|padding|mso-)[^{}]{1,500}+}  # CSS
    """,
    re.I | re.M | re.X,
)
_FORUM_TAG = re.compile(r"\[([a-z]{1,12}+)(?:[= ][^][\n]{0,300}+)?]", re.I)
_FORUM_QUOTE = re.compile(r"\[quote[= ](?:[^[]++|\[(?!/?quote))*+\[/quote]", re.I)
_WRAPPED_WORDS = re.compile(
    r"""<https?://[^<>|\s]{1,2000}+\|([^<>\n]{1,200}+)>                 # Slack
    | \[([^][|\n]{1,200}+)\|https?://[^][\s]{1,2000}+]                  # Jira
    | \[\[(?:[^][|\n]{1,200}+\|)?([^][|\n]{1,200}+)]]                   # wikis
    | \\(?:text(?:bf|it|tt)|emph|underline)\{([^{}]{1,2000}+)}          # LaTeX
    """,
    re.X,
)
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?:(?:\\r)?\\n)++|\\r\\n|(?<=[.,!?])\\n")
_INLINE_MARKDOWN = re.compile(r"]\(|(?<![\w*`~])(?:[*_`]{1,3}+|~~)[^\s*_`~]")


def forum_quotes(text: str) -> Iterator[Cut]:
    """Cut the quotations that name their author, as a forum's reply button writes them."""
    return cut_matches(_FORUM_QUOTE, text, "\n")


def marks(text: str) -> Iterator[Cut]:
    """Cut the marks of forums, wikis and chat programs. The words between them stay."""
    if _MAY_HAVE_MARKS.search(text):
        yield from cut_matches(_ESCAPED_BREAK, text, "\n")
        yield from cut_matches(_MARKS, text)
        closed = set(re.findall(r"\[/([a-z]{1,12}+)]", text.lower()))
        yield from ((*t.span(), " ") for t in _FORUM_TAG.finditer(text) if t[1].lower() in closed)
        for match in _WRAPPED_WORDS.finditer(text):
            start, end = match.span(match.lastindex or 0)
            yield from ((match.start(), start, ""), (end, match.end(), ""))


def markdown(text: str) -> Iterator[Cut]:
    if not any(mark in text for mark in ("*", "_", "`", "](", "~~")):
        return
    for line in lines(text):
        for start in range(line.start, line.end, MAX_MARKDOWN):
            if _INLINE_MARKDOWN.search(piece := text[start : min(line.end, start + MAX_MARKDOWN)]):
                tokens = _markdown_parser().parseInline(piece)[0].children or ()
                words = (t.content for t in tokens if t.type in ("text", "code_inline"))
                if (spans := _locate(words, piece)) is not None:
                    yield from ((start + a, start + b, "") for a, b in gaps(spans, len(piece)))


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(re.search("[/.#:]", url))  # "[staff](rude)" is no link

    return Parser("zero").enable(["emphasis", "strikethrough", "backticks", "link", "image"])


def rich_text(text: str) -> Iterator[Cut]:
    if text.startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        try:
            plain = rtf_to_text(text, errors="replace")
        except (ValueError, LookupError, OverflowError, TypeError):  # damaged: it is read as it is
            return
        if spans := _locate(plain.splitlines(), text):
            yield from ((*gap, "\n") for gap in gaps(spans, len(text)))
        else:  # its lines are not in the source letter for letter
            yield 0, len(text), plain


def _locate(pieces: Iterable[str], text: str) -> list[Span] | None:
    """Find each piece of a parser's output after the one before, since it keeps no positions."""
    spans, position = [], 0
    for piece in filter(None, pieces):
        if (start := text.find(piece, position)) < 0:
            return None
        spans.append((start, position := start + len(piece)))
    return spans
