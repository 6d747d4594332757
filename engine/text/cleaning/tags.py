"""HTML and XML: what a browser would not show, and what mail programs mark as quoted or signed."""

import re
from collections.abc import Iterator

from .cuts import Cut, Span, gaps

MAX_TAGS = 400  # parsed at once, since the time grows with the square of their depth
UNSEEN = (
    "style, script, title, xml, [hidden], [style*='display:none' i], [style*='display: none' i]"
)
QUOTED = (
    "blockquote, .gmail_quote, .yahoo_quoted, .moz-cite-prefix, #divRplyFwdMsg, #divRplyFwdMsg ~ *"
)
SIGNED = "[class*=signature i], [id*=signature i], footer"

_OPENING = re.compile(r"<([A-Za-z][\w:.-]{0,40}+)(?=[\s>])")
_CLOSING = re.compile(r"</([A-Za-z][\w:.-]{0,40}+)>")
_CERTAIN = re.compile(
    r"^<p>|<(?:br|hr|!doctype [^<>]{1,200}+)>|<[a-z][\w:]{0,40}+(?: ?/>|\s++[\w:-]{1,40}+=\S)"
    r"|</(?:p|div|span|font|a|b|i|strong|em|td|li|body|html)>",
    re.I,
)
_BLOCK = re.compile(
    r"</?(?:p|div|br|hr|li|ul|ol|t[rdh]|table|h[1-6]|blockquote|pre|section|footer|body)\b", re.I
)
# What is text though the parser would take it for a tag, or would not give it back as it is.
_LITERAL = re.compile(
    r"<(?!!--|[\w:]{1,40}+\s++[\w:-]{1,40}+=|[^<>]*+>)|<(?=[\w.+-]{1,64}+@|https?:)|[&\r\0\ue000]"
    r"|[\ud800-\udfff]"
)
_BETWEEN_WORDS = re.compile(r">\s|</\w{1,40}+><[^/]|<img", re.I)
_CDATA = re.compile(r"<!\[CDATA\[|]]>")
_RUN = re.compile(r"(?:^|>)(?!\s*+<)")
_NUMBERED = re.compile("\ue000(\\d+):([^\ue000]*+)")


def is_markup(text: str) -> bool:
    """In "centre a <div>" and "List<String>" the brackets are what was written."""
    if "<" not in text:
        return False
    closed = set(_CLOSING.findall(text))
    return bool(_CERTAIN.search(text) or (closed and closed & set(_OPENING.findall(text))))


def tags(text: str) -> Iterator[Cut]:
    if is_markup(text):
        for start, end in gaps(_shown(text, UNSEEN), len(text)):
            gap = text[start:end]
            breaks = "\n" * min(2, len(_BLOCK.findall(gap)))
            yield start, end, breaks or (" " if _BETWEEN_WORDS.search(gap) else "")


def quoted_blocks(text: str) -> Iterator[Cut]:
    return _inside(text, QUOTED, ("quote", "moz-cite", "divrply"))


def signature_blocks(text: str) -> Iterator[Cut]:
    return _inside(text, SIGNED, ("signature", "<footer"))


def _inside(text: str, selector: str, signs: tuple[str, ...]) -> Iterator[Cut]:
    """The text of these elements, unless there is no other."""
    if "<" in text and any(sign in text.lower() for sign in signs) and is_markup(text):
        outside = set(_shown(text, f"{UNSEEN}, {selector}"))
        if any(text[start:end].strip() for start, end in outside):
            yield from ((*span, "") for span in _shown(text, UNSEEN) if span not in outside)


def _shown(text: str, without: str) -> list[Span]:
    """Where the text of the other elements lies.

    The parser keeps no positions, so each run of text goes in with its own written before it.
    """
    from selectolax.lexbor import LexborHTMLParser

    masked = _LITERAL.sub("?", _CDATA.sub(lambda mark: "<!" + ">".rjust(len(mark[0]) - 2), text))
    starts = [run.end() for run in _RUN.finditer(masked)]
    runs = [f"\ue000{a}:{masked[a:b]}" for a, b in zip(starts, [*starts[1:], None], strict=False)]
    spans = []
    for page in _pages(masked[: starts[0]] + "".join(runs) if starts else ""):
        tree = LexborHTMLParser(page)
        for element in tree.css(without):
            element.decompose(recursive=False)
        for at, run in _NUMBERED.findall(tree.root.text() if tree.root else ""):
            start = int(at)  # a run may have gathered the spaces between later tags
            tag = masked.find("<", start, start + len(run))
            spans.append((start, start + len(run) if tag < 0 else tag))
    return sorted(spans)


def _pages(source: str) -> Iterator[str]:
    first, *others = source.split("<")
    yield first + "".join(f"<{tag}" for tag in others[:MAX_TAGS])
    for at in range(MAX_TAGS, len(others), MAX_TAGS):
        yield "<" + "<".join(others[at : at + MAX_TAGS])
