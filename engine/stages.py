"""The stages of the pipeline that the pages and the commands ask for, with what they return."""

from .attentive.guided import Epoch
from .attentive.reading import Explanation
from .ensemble.consensus import Evidence
from .naming.profiles import Profile, examples
from .pipeline import warm_up
from .pipeline.attentive import explain, explain_pasted, training_so_far
from .pipeline.clutter import USE_MULTILINGUAL
from .pipeline.ensemble import known_evidence, run_ensemble
from .pipeline.names import count_phrases, languages
from .pipeline.notices import (
    corpus_notices,
    encoder_notices,
    language_notice,
    reads_only_english,
    repeat_notices,
)
from .pipeline.placing import document_space
from .pipeline.run import Candidate
from .pipeline.running import check_allowed, make_run
from .pipeline.sentiment import check_language, estimate_polarity
from .pipeline.units import cleaned, cleaned_for, pieces, units_of
from .pipeline.views import by_meaning, community_graph, document_map, heatmap, layer_map
from .text.cleaning.cleaner import Cleaned, Clutter, as_read, left_out
from .text.suggestion import suggest

__all__ = [
    "USE_MULTILINGUAL",
    "Candidate",
    "Cleaned",
    "Clutter",
    "Epoch",
    "Evidence",
    "Explanation",
    "Profile",
    "as_read",
    "by_meaning",
    "check_allowed",
    "check_language",
    "cleaned",
    "cleaned_for",
    "community_graph",
    "corpus_notices",
    "count_phrases",
    "document_map",
    "document_space",
    "encoder_notices",
    "estimate_polarity",
    "examples",
    "explain",
    "explain_pasted",
    "heatmap",
    "known_evidence",
    "language_notice",
    "languages",
    "layer_map",
    "left_out",
    "make_run",
    "pieces",
    "reads_only_english",
    "repeat_notices",
    "run_ensemble",
    "suggest",
    "training_so_far",
    "units_of",
    "warm_up",
]
