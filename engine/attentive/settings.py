"""What a user may choose about the attentive model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from ..core.errors import TextstrataError
from ..core.wording import counted
from ..embedding.glove import Glove
from ..embedding.layers import EncoderConfig
from .seeds import Seed, check_seeds

Update = Literal["gradient", "words", "documents"]
Preset = Literal["stable", "literal"]
UPDATES: tuple[Update, ...] = get_args(Update)
MAX_SEED = 2**31 - 1  # the largest that scikit-learn takes on every platform
MAX_CLUSTERS = 200  # each document is read once for each


@dataclass(frozen=True)
class Recipe:
    """How the model is built and trained. `PRESETS["literal"]` has the paper's values."""

    update: Update = "gradient"
    """Centroids follow the gradient, or the most attended words (the paper's two updates), or
    the gradient and also the mean of their surest documents."""
    identity_start: bool = True
    """The encoders and projections start as the identity, and not at random."""
    centre: bool = True
    """Word vectors and keywords are centred, and scaled to one length."""
    position_scale: float = 0.05
    attention_sharpness: float = 3.0
    """Multiplies the cosines in both attentions: the inverse of a temperature."""
    stop_word_penalty: float = 2.0
    """Taken from a stop word's score. In context even "the" has its text's topic."""
    cluster_sharpness: float = 10.0
    balanced: bool = True
    """An epoch learns from the surest documents of each cluster, and not the L of each batch."""
    keyword_vote: bool = True
    """The targets draw on a vote of the keywords, and not on the model alone."""
    neighbours: int = 15
    """How many documents share in each document's vote."""
    word_dropout: float = 0.5
    d_model: int = 96
    """At most; narrower word vectors keep their width."""
    epochs: int = 4
    """At most; training ends once few documents move."""
    learning_rate: float = 0.01
    B: int = 32
    L: int = 16
    W: int = 8
    G: int = 10
    ffn_ratio: int = 1
    """The width of an encoder's feed-forward step, in multiples of d_model. BERT's is 4."""
    sorted_batches: bool = True
    """A batch holds documents with sentences of like length, which saves padding."""
    centre_by_seed: bool = True
    """Where most documents lie nearest to one seed, each seed counts alike in the centre."""
    momentum: float = 0.9
    max_gradient: float = 1.0
    """The norm at which the gradient is clipped. With 0 it is not."""

    def check(self) -> None:
        if self.update not in UPDATES:
            raise TextstrataError(f"There is no update '{self.update}'. Use {', '.join(UPDATES)}.")
        for name, (low, high) in (RANGES | {"L": (1, self.B)}).items():
            if not low <= getattr(self, name) <= high:
                raise TextstrataError(
                    f"{name} is {getattr(self, name)}. Give a number from {low} to {high}."
                )

    def changed(self, assignments: Iterable[str]) -> "Recipe":
        """Return a copy with the settings that are written as NAME=VALUE."""
        names = [setting.name for setting in fields(self)]
        changes: dict[str, Any] = {}
        for assignment in assignments:
            name, _, text = (part.strip() for part in assignment.partition("="))
            if name not in names:
                raise TextstrataError(f"There is no setting '{name}'. Use: {', '.join(names)}.")
            kind: Any = type(getattr(Recipe(), name))
            try:
                changes[name] = TRUTHS[text.lower()] if kind is bool else kind(text)
            except (KeyError, ValueError):
                wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
                raise TextstrataError(f"{name} is '{text}'. Give {wanted}.") from None
        return replace(self, **changes)


TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
RANGES: dict[str, tuple[float, float]] = {
    "position_scale": (0, 10),
    "attention_sharpness": (0, 50),
    "stop_word_penalty": (0, 20),
    "cluster_sharpness": (0.1, 40),
    "neighbours": (0, 100),
    "word_dropout": (0, 0.9),
    "d_model": (4, 512),
    "epochs": (0, 50),
    "learning_rate": (0, 1),
    "B": (1, 256),
    "W": (1, 256),
    "G": (1, 256),
    "ffn_ratio": (1, 4),
    "momentum": (0, 0.99),
    "max_gradient": (0, 100),
}
PRESETS: dict[Preset, Recipe] = {
    "stable": Recipe(),
    "literal": Recipe(
        update="gradient",
        identity_start=False,
        centre=False,
        position_scale=1.0,
        attention_sharpness=1.0,
        stop_word_penalty=0.0,
        cluster_sharpness=1.0,
        balanced=False,
        keyword_vote=False,
        neighbours=0,
        word_dropout=0.0,
        ffn_ratio=4,
        sorted_batches=False,
        centre_by_seed=False,
        momentum=0.0,
        max_gradient=0.0,
    ),
}


@dataclass(frozen=True)
class GuideSettings:
    """Give `seeds`, or else `k` for a start by k-means++."""

    seeds: tuple[Seed, ...] = ()
    k: int | None = None
    vectors: str | None = None
    """The path of a GloVe file. Without one, `encoder` supplies the word vectors."""
    seed: int = 0
    encoder: EncoderConfig = field(default_factory=EncoderConfig)
    recipe: Recipe = field(default_factory=Recipe)

    @property
    def n_clusters(self) -> int:
        return len(self.seeds) or self.k or 0

    @property
    def keywords(self) -> list[str]:
        """Return the keywords of all seeds, in order."""
        return [keyword for seed in self.seeds for keyword in seed.keywords]

    def contents(self) -> str | None:
        """Return a digest of the GloVe file, if there is one."""
        return None if self.vectors is None else Glove(self.vectors).contents()

    def check(self, n_distinct: int) -> None:
        """Refuse settings that no training on this many distinct texts can meet."""
        if self.seeds and self.k is not None:
            raise TextstrataError("Both keywords and k were given. Give one of them.")
        if not self.seeds and self.k is None:
            raise TextstrataError(
                "Neither keywords nor k was given. Give keywords for each group, or the number "
                "of groups.",
                "keywords",
                "k",
            )
        if self.seeds:
            check_seeds(self.seeds)
        if not 2 <= self.n_clusters <= MAX_CLUSTERS:
            raise TextstrataError(
                f"The attentive model cannot make {counted(self.n_clusters, 'cluster')}. "
                f"Ask for 2 to {MAX_CLUSTERS}."
            )
        if self.k and self.k > n_distinct:
            raise TextstrataError(
                f"k is {self.k}, but the corpus has only {counted(n_distinct, 'distinct text')}. "
                "Ask for fewer, or give keywords."
            )
        if not 0 <= self.seed <= MAX_SEED:
            raise TextstrataError(f"The seed is {self.seed}. Give one from 0 to {MAX_SEED}.")
        self.recipe.check()
