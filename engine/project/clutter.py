"""What a user should be told about clutter, and about clusters that are no topic."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from ..core.catalog import MULTILINGUAL_MODEL
from ..core.cleaning import TITLES
from ..core.clustering import Clustering, Tree
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, steps
from ..core.texts import Texts
from ..core.units import Units
from ..core.wording import counted, listed
from ..embedding.layers import EncoderConfig
from ..runtime.memo import Cached
from ..text.cleaning.copies import template
from ..text.cleaning.learning import Cleaned
from ..text.one_language import NAMES, heads, language_of, other_language
from .notices import reads_only_english

USE_MULTILINGUAL = f"model {MULTILINGUAL_MODEL}"


def cleaning_notices(cleaned: Cleaned) -> list[Notice]:
    notices, counts = [], {found.kind: found.count for found in cleaned.found}
    copies = counts.pop("copies", 0)
    if counts:
        kinds = ", ".join(f"{TITLES[kind].lower()} in {count:,}" for kind, count in counts.items())
        documents = counted(cleaned.n_changed, "document")
        notices.append(note(f"Clutter was left out of {documents}: {kinds}.", "no-clean"))
    if copies:
        are = counted(copies, "document is a near copy", "documents are near copies")
        said = f"{are} of another. Copies shape the clusters once, and each counts as a row."
        notices.append(note(said, "keep copies"))
    return notices


def templates(units: Units, clustering: Clustering) -> dict[int, tuple[str, int]]:
    """For each cluster that is mostly one template: its wording, and how many units have it."""
    found = {c: template(units.texts.at(clustering.members(c))) for c in clustering.in_use}
    return {c: one for c, one in found.items() if one}


def template_notices(found: dict[int, tuple[str, int]], clustering: Clustering) -> list[Notice]:
    marked = (
        f"“{clustering.names[c][:50]}” ({count:,} of {clustering.sizes[c]:,})"
        for c, (_, count) in found.items()
    )
    return [note(f"Mostly one template: {listed(marked, 5)}.")] if found else []


@dataclass(frozen=True)
class LanguageClusters:
    found: tuple[tuple[int, int, str], ...]
    """Level, cluster and language."""


@Cached
def language_clusters(texts: Texts, labels: tuple, progress: Progress) -> LanguageClusters:
    """Given the labels of each level, from the one in view down. None lies inside another."""
    identify = cache(language_of)
    votes = Counter(map(identify, heads(texts, 200)))
    main = next((code for code, count in votes.items() if 2 * count > votes.total()), None)
    found, taken = [], set[int]()
    for level in steps(range(len(labels)), "Looking for clusters of one language", progress):
        for c in sorted(set(labels[level].tolist())):
            members = (labels[level] == c).nonzero()[0]
            is_new = members[0] not in taken
            if is_new and (code := other_language(texts.at(members), main, identify)):
                found.append((level, c, code))
                taken.update(members.tolist())
    return LanguageClusters(tuple(found))


def language_cluster_notices(
    texts: Texts, tree: Tree, encoder: EncoderConfig, progress: Progress
) -> list[Notice]:
    """A small group of foreign texts may stand apart only at a finer level, and is told too."""
    levels = tree.levels[tree.default :]
    found = language_clusters(texts, tuple(one.labels for one in levels), progress=progress).found
    if not found:
        return []
    in_view = [one for one in found if one[0] == 0]
    named = [
        f"“{levels[level].names[c][:35]}” ({NAMES.get(code, 'other languages')}, "
        f"{levels[level].sizes[c]:,})"
        for level, c, code in in_view or found
    ]
    where = "" if in_view else " at a finer level"
    are = counted(len(named), f"cluster{where} is", f"clusters{where} are")
    said = f"{are} set apart by language, and may hold many topics: {listed(named, 6)}."
    if not reads_only_english(encoder):
        return [warning(said) if in_view else note(said)]
    said += " The multilingual model groups texts by topic across languages."
    return [warning(said, USE_MULTILINGUAL)]
