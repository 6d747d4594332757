"""What a person can choose about a run, for the pages and the commands."""

from .attentive.seeds import Seed, seeds_json
from .attentive.settings import MAX_CLUSTERS, PRESETS, GuideSettings, Preset, Update
from .coding.codebook import (
    Codebook,
    codebook_frame,
    from_rows,
    guiding_seeds,
    is_usable,
    parse_codebook,
)
from .embedding.checkpoint import PAPER_TOKEN_LIMIT
from .embedding.layers import WINDOWS, EncoderConfig
from .ensemble.members import PAPER_DIMENSIONS
from .ensemble.settings import MAX_SEED, METHODS, PAPER_RANGE, Method, Settings
from .pipeline.config import Config, Kind

__all__ = [
    "MAX_CLUSTERS",
    "MAX_SEED",
    "METHODS",
    "PAPER_DIMENSIONS",
    "PAPER_RANGE",
    "PAPER_TOKEN_LIMIT",
    "PRESETS",
    "WINDOWS",
    "Codebook",
    "Config",
    "EncoderConfig",
    "GuideSettings",
    "Kind",
    "Method",
    "Preset",
    "Seed",
    "Settings",
    "Update",
    "codebook_frame",
    "from_rows",
    "guiding_seeds",
    "is_usable",
    "parse_codebook",
    "seeds_json",
]
