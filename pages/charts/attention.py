"""A text as one cluster read it. It is HTML, and every piece of a user's text is escaped."""

from collections.abc import Iterator, Sequence
from html import escape

from engine.attentive.explain import Explanation

from .style import colour

DARKEST = 3  # times an even share of its sentence
STRONGEST_TINT = 0.54  # text keeps a contrast of 4.5 on it, in every colour and both themes
UNREAD_SHOWN = 1500  # characters
STYLE = """<style>
.reading {font-size: 1.15rem; line-height: 1.8; overflow-wrap: anywhere}
.reading .sentence {display: grid; grid-template-columns: 2.2rem 3.5rem 1fr; gap: .4rem;
  align-items: baseline; padding: .15rem 0}
.reading small {opacity: .75; font-variant-numeric: tabular-nums}
.reading .track {height: .6rem; background: rgba(128,128,128,.15)}
.reading .track div {height: 100%}
.reading span[title], .key span {border-radius: .2rem; padding: .1rem .05rem}
.reading span[title]:hover {outline: 1px solid}
.reading .stop {border-top: 2px dashed rgba(128,128,128,.6); margin-top: .6rem; font-weight: 600}
.key {font-size: .875rem; line-height: 1.8; margin-top: .8rem}
.key span {padding: .1rem .5rem; white-space: nowrap}
.words {display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: .8rem}
.words > div {padding: .4rem .8rem; background: rgba(128,128,128,.08); overflow-wrap: anywhere}
</style>"""


def _tint(j: int, evenness: float) -> str:
    """By a word's weight over an even share, so that a short sentence is not darker for that."""
    strength = min(1.0, evenness / DARKEST) ** 1.5
    return f"background:{colour(j)}{round(255 * STRONGEST_TINT * strength):02x}"


def legend(j: int) -> str:
    steps = ((1, "1×"), (2, "2×"), (DARKEST, f"{DARKEST}× or more"))
    swatches = " ".join(f'<span style="{_tint(j, times)}">{said}</span>' for times, said in steps)
    return (
        f'<div class="key">A word’s α, in even shares of its sentence: {swatches}<br>Point at a '
        "word for its exact value. The figure and bar before a sentence are the sentence’s α.</div>"
    )


def shaded(text: str, read: Explanation, j: int, limit: str) -> str:
    """A line for each sentence: its α as a figure and a bar, then its words shaded by theirs."""

    def words(characters: slice, numbers: range) -> Iterator[str]:
        at = characters.start
        for t in numbers:
            (start, end), alpha = read.spans[t], float(read.alpha_it[t, j])
            hint = f"α = {alpha:.4f}, cosine to the centroid {read.cos_it[t, j]:.2f}"
            yield escape(text[at:start])
            yield f'<span title="{hint}" style="{_tint(j, alpha * len(numbers))}">'
            yield f"{escape(text[start:end])}</span>"
            at = end
        yield escape(text[at : characters.stop][:UNREAD_SHOWN])

    lines, position = [], 0
    for (characters, numbers), alpha in zip(read.sentences(), read.alpha_i[:, j], strict=True):
        if characters.start > position:
            skipped = f"{characters.start - position:,} characters"
            lines.append(
                f'<div class="stop">This long text is read in parts: {skipped} skipped.</div>'
            )
        position = characters.stop
        bar = f"width:{alpha / read.alpha_i.max():.1%};background:{colour(j)}"
        lines.append(
            f'<div class="sentence"><small>{alpha:.2f}</small>'
            f'<div class="track" title="α = {alpha:.4f}"><div style="{bar}"></div></div>'
            f'<div dir="auto">{"".join(words(characters, numbers))}</div></div>'
        )
    if read.cut:
        unread = text[read.bounds[-1] :]
        lines.append(
            f'<div class="stop">Reading stopped here, at the limit of {escape(limit)}.</div>'
            f'<div dir="auto" style="opacity:.75">{escape(unread[:UNREAD_SHOWN])}'
            f"{'…' if len(unread) > UNREAD_SHOWN else ''}</div>"
        )
    body = "".join(lines).encode("utf-8", "replace").decode()
    return f'<div class="reading">{body}</div>'


def word_cards(
    names: Sequence[str], lines: Sequence[Sequence[tuple[str, str]]], clusters: Sequence[int] = ()
) -> str:
    """A card for each cluster, in its colour. Each line is a quiet heading and its words."""
    cards = (
        f'<div style="border-left:.4rem solid {colour(j)}"><b>{escape(name)}</b>'
        + "".join(
            f'<div><span style="opacity:.75">{escape(heading)}</span> {escape(words)}</div>'
            for heading, words in own
        )
        + "</div>"
        for j, name, own in zip(clusters or range(len(names)), names, lines, strict=True)
    )
    return f'<div class="words">{"".join(cards)}</div>'
