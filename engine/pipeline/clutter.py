"""What a user should be told about clutter, and about clusters that are no topic."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.arrays import Ints
from ..core.catalog import MULTILINGUAL_MODEL
from ..core.cleaning import TITLES
from ..core.clustering import Clustering, Tree
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, silent, steps
from ..core.units import Texts
from ..core.wording import counted, listed
from ..embedding.layers import EncoderConfig
from ..runtime.memo import Cached
from ..text.cleaning.copies import template
from ..text.language import NAMES, other_language
from .config import Config
from .names import languages
from .notices import reads_only_english
from .units import cleaned_for

USE_MULTILINGUAL = f"model {MULTILINGUAL_MODEL}"
MAX_WORDING = 160


def cleaning_notices(config: Config, progress: Progress = silent) -> list[Notice]:
    if not config.cleaning.is_on:
        return []
    cleaned = cleaned_for(config, progress)
    notices, counts = [], {clutter.kind: clutter.count for clutter in cleaned.clutter}
    copies = counts.pop("copies", 0)
    if counts:
        kinds = ", ".join(f"{TITLES[kind].lower()} in {count:,}" for kind, count in counts.items())
        documents = counted(cleaned.n_changed, "document")
        notices.append(note(f"Clutter was left out of {documents}: {kinds}.", "no-clean"))
    if copies:
        are = counted(copies, "document is a near copy", "documents are near copies")
        message = f"{are} of another. Copies shape the clusters once, and each counts as a row."
        notices.append(note(message, "keep copies"))
    return notices


@dataclass(frozen=True)
class Mark:
    """Something other than a topic that holds a cluster together."""

    cluster: int
    language: str = ""
    """Its name, if most of the cluster is in a language that most of the corpus is not."""
    template: str = ""
    """The wording that `count` of its units share, with # for what varies."""
    count: int = 0

    @property
    def title(self) -> str:
        return "one template" if self.template else f"in {self.language}"

    @property
    def sentence(self) -> str:
        if self.template:
            wording = self.template[:MAX_WORDING] + ("…" if self.template[MAX_WORDING:] else "")
            varies = ", where # is what varies" if "#" in wording else ""
            return f"Mostly one template. {self.count:,} of its texts read “{wording}”{varies}."
        return f"Mostly in {self.language}: language may be all that its texts have in common."


@dataclass(frozen=True)
class Marks:
    marks: tuple[Mark, ...]


@Cached
def find_marks(texts: Texts, labels: Ints, progress: Progress) -> Marks:
    main, marked = languages(texts, progress=progress).main, []
    for c in steps(sorted(set(labels[labels >= 0].tolist())), "Reading the clusters", progress):
        members = texts.at((labels == c).nonzero()[0])
        if shared := template(members):
            marked.append(Mark(c, template=shared[0], count=shared[1]))
        elif code := other_language(members, main):
            marked.append(Mark(c, NAMES.get(code, "other languages")))
    return Marks(tuple(marked))


def marks(texts: Texts, clustering: Clustering, progress: Progress = silent) -> dict[int, Mark]:
    """Return each marked cluster's mark, the largest cluster first."""
    marked = find_marks(texts, clustering.labels, progress=progress).marks
    return {m.cluster: m for m in sorted(marked, key=lambda m: -clustering.sizes[m.cluster])}


def mark_notices(texts: Texts, tree: Tree, level: int, encoder: EncoderConfig) -> list[Notice]:
    """Report templates and foreign clusters, also those that stand apart only at a finer level."""
    notices, clustering = [], tree.levels[level]
    if templates := [m for m in marks(texts, clustering).values() if m.template]:
        named = (
            f"“{clustering.names[m.cluster][:50]}” ({m.count:,} of {clustering.sizes[m.cluster]:,})"
            for m in templates
        )
        notices.append(note(f"Mostly one template: {listed(named, 5)}."))
    for finer in tree.levels[level:]:
        if foreign := [m for m in marks(texts, finer).values() if m.language]:
            return [*notices, _language_notice(foreign, finer, finer is clustering, encoder)]
    return notices


def _language_notice(
    foreign: Sequence[Mark], clustering: Clustering, is_in_view: bool, encoder: EncoderConfig
) -> Notice:
    named = (
        f"“{clustering.names[m.cluster][:35]}” ({m.language}, {clustering.sizes[m.cluster]:,})"
        for m in foreign
    )
    where = "" if is_in_view else " at a finer level"
    are = counted(len(foreign), f"cluster{where} is", f"clusters{where} are")
    message = f"{are} set apart by language, and may hold many topics: {listed(named, 6)}."
    tell = warning if is_in_view else note
    if not reads_only_english(encoder):
        return tell(message)
    return tell(f"{message} The multilingual model can group them by topic.", USE_MULTILINGUAL)
