"""The user's corrections, as pages see them."""

from engine.results.clustering import Clustering
from engine.results.edits import with_typed_names
from engine.storage.files import digest

from .workspace import workspace


def draft_key(found: Clustering) -> str:
    """Corrections belong to one clustering of the texts in use."""
    return digest(workspace().corpus.texts.digest, found.digest)


def renamed(clustering: Clustering) -> Clustering:
    """A method's own clusters, under the names that the user gave them."""
    draft = workspace().drafts.get(draft_key(clustering))
    return with_typed_names(clustering, draft.result.edits) if draft else clustering
