"""Whether some texts have a language in common that the rest of their corpus lacks."""

import zlib
from collections import Counter
from collections.abc import Iterable
from itertools import islice

SAMPLE_SIZE, CORPUS_SAMPLE, MAX_CHARACTERS = 25, 100, 120
MIN_TEXTS, MIN_SHARE = 3, 0.6
MIXTURE_SAMPLE, MIN_MINORITY = 500, 0.02
_NAMES = """ar Arabic bg Bulgarian ca Catalan cs Czech cy Welsh da Danish de German el Greek
en English es Spanish fa Persian fi Finnish fr French he Hebrew hi Hindi hr Croatian hu Hungarian
id Indonesian it Italian ja Japanese ko Korean nb Norwegian nl Dutch no Norwegian pl Polish
pt Portuguese ro Romanian ru Russian sk Slovak sv Swedish sw Swahili th Thai tr Turkish
uk Ukrainian vi Vietnamese zh Chinese""".split()  # noqa: SIM905
NAMES = dict(zip(_NAMES[::2], _NAMES[1::2], strict=True))
SEVERAL = "several"


def language_of(text: str) -> str:
    import py3langid

    return str(py3langid.classify(text.lower().encode(errors="replace").decode())[0])


def sample_of(texts: Iterable[str], most: int = SAMPLE_SIZE) -> list[str]:
    """The beginnings of a sample of the distinct texts, whatever their order."""
    own = {text[:MAX_CHARACTERS] for text in texts}
    ranked = sorted(own, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
    return list(islice((text for text in ranked if sum(map(str.isalpha, text)) > 1), most))


def _sure_languages(seen: list[str]) -> dict[str, int]:
    """How many texts are in each.

    Single short texts are often mistaken, so they must also read as that language when joined.
    """
    found = {text: language_of(text) for text in seen}
    return {
        code: count
        for code, count in Counter(found.values()).items()
        if count >= MIN_TEXTS and code in NAMES
        if language_of(" ".join(text for text in seen if found[text] == code)) == code
    }


def has_several_languages(texts: Iterable[str]) -> bool:
    """Whether a second language has enough of the texts to make a cluster of its own."""
    seen = sample_of(texts, MIXTURE_SAMPLE)
    return sum(count >= MIN_MINORITY * len(seen) for count in _sure_languages(seen).values()) > 1


def other_language(texts: Iterable[str], main: str) -> str | None:
    """The code of the language that most are in, or SEVERAL, unless that is `main`."""
    seen = sample_of(texts)
    if len(seen) < MIN_TEXTS or language_of(" ".join(seen)) == main:
        return None
    sure = {code: count for code, count in _sure_languages(seen).items() if code != main}
    if sum(sure.values()) < MIN_SHARE * len(seen):
        return None
    best = max(sure, key=sure.__getitem__)
    return best if sure[best] >= MIN_SHARE * len(seen) else SEVERAL if main else None


def main_language(texts: Iterable[str]) -> str:
    """The code of the language of most texts, or "" if there is none."""
    seen = sample_of(texts, CORPUS_SAMPLE)
    whole = language_of(" ".join(seen))
    agreeing = sum(language_of(text) == whole for text in seen)
    return whole if 3 * agreeing > len(seen) else ""  # single short texts are often mistaken
