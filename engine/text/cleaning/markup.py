"""Markdown, rich text, and the marks of forums, wikis and chat programs."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from .cuts import Cut, Span, gaps, lines, matches

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_LINE = 2000  # of Markdown; a longer one is parsed in pieces

_INLINE = re.compile(r"]\(|(?<![\w*`~])(?:[*_`]{1,3}+|~~)[^\s*_`~]")
_MARKS = re.compile(
    r"""\[(?:\*|/[a-z]{1,12}+)]
    | \{(?:code|color|quote|noformat|panel)(?::[^{}\n]{0,100}+)?}
    | \[(?:cid|image|attachment|photo|signature)(?::[^][\n]{0,200}+)?](?!\()
    | ![\w-]{1,80}+\.(?:png|jpe?g|gif)(?:\|[^!\n]{0,80}+)?!
    | ^\#{1,6}\ (?=[^\W\d]|\*) | ^h[1-6]\.\ | ^```\w{0,20}$ | ^[-*]\ \[[ x]] | _x000[AD]_
    | \{\{[^{}\n]{1,200}+}} | '{3} | ^={2,6}\ (?=\w) | \ ={2,6}$
    | (?<!\S)[\w.\#:-]{1,40}+\ ?\{\s{0,9}+(?:margin|font|color|padding|mso-)[^{}]{1,500}+}
    | (?<!\S):[a-z]{2,20}+(?:_[a-z]{1,20}+){1,4}:(?!\w)
    """,
    re.I | re.M | re.X,
)
_TAG = re.compile(r"\[([a-z]{1,12}+)(?:[= ][^][\n]{0,300}+)?]", re.I)
_CLOSED_TAG = re.compile(r"\[/([a-z]{1,12}+)]")
_WRAPPED = re.compile(
    r"""<https?://[^<>|\s]{1,2000}+\|([^<>\n]{1,200}+)>
    | \[([^][|\n]{1,200}+)\|https?://[^][\s]{1,2000}+]
    | \[\[(?:[^][|\n]{1,200}+\|)?([^][|\n]{1,200}+)]]
    | \\(?:text(?:bf|it|tt)|emph|underline)\{([^{}]{1,2000}+)}
    """,
    re.X,
)
_MAY_HAVE_MARKS = re.compile(r"[\[{#`|_]|'''|== |h\d\. |![\w-]")
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?:(?:\\r)?\\n)++|\\r\\n|(?<=[.,!?])\\n")
_QUOTE = re.compile(r"\[quote[]=]", re.I)
_QUOTE_END = re.compile(r"\[/quote]", re.I)


def rich_text(text: str) -> Iterator[Cut]:
    if text.startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        try:
            plain = rtf_to_text(text, errors="replace")
        except (ValueError, LookupError, OverflowError, TypeError):  # damaged: it is read as it is
            return
        if spans := _located(filter(None, plain.splitlines()), text):
            yield from ((*gap, "\n") for gap in gaps(spans, len(text)))
        else:  # its lines are not in the source letter for letter
            yield 0, len(text), plain


def forum_quotes(text: str) -> Iterator[Cut]:
    """From the first mark of a quotation to the last."""
    if "[" in text and (found := _QUOTE.search(text)):
        ends = [end.end() for end in _QUOTE_END.finditer(text, found.end())]
        yield from ((found.start(), end, "\n") for end in ends[-1:])


def marks(text: str) -> Iterator[Cut]:
    """A link's words and emphasised words stay."""
    if "\\n" in text:
        yield from matches(_ESCAPED_BREAK, text, "\n")
    if _MAY_HAVE_MARKS.search(text):
        yield from matches(_MARKS, text)
        closed = set(_CLOSED_TAG.findall(text.lower()))
        yield from ((*tag.span(), " ") for tag in _TAG.finditer(text) if tag[1].lower() in closed)
        for found in _WRAPPED.finditer(text):
            start, end = found.span(found.lastindex or 0)
            yield from ((found.start(), start, ""), (end, found.end(), ""))


def markdown(text: str) -> Iterator[Cut]:
    if any(mark in text for mark in ("*", "_", "`", "](", "~~")):
        for start, end, _ in lines(text):
            for at in range(start, end, MAX_LINE):
                if _INLINE.search(line := text[at : min(end, at + MAX_LINE)]):
                    yield from ((at + a, at + b, "") for a, b in gaps(_words(line), len(line)))


def _words(line: str) -> list[Span]:
    tokens = _parser().parseInline(line)[0].children or ()
    words = (token.content for token in tokens if token.type in ("text", "code_inline"))
    spans = _located(filter(None, words), line)
    return [(0, len(line))] if spans is None else spans


def _located(pieces: Iterable[str], text: str) -> list[Span] | None:
    """The parsers keep no positions, so each piece of their text is found after the one before."""
    spans, at = [], 0
    for piece in pieces:
        if (start := text.find(piece, at)) < 0:
            return None
        spans.append((start, at := start + len(piece)))
    return spans


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "link", "image"])
