"""What a user may choose about an ensemble."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from ..core.errors import TextstrataError
from ..core.wording import counted
from ..embedding.layers import EncoderConfig

Method = Literal["refined", "paper"]
METHODS: tuple[Method, ...] = get_args(Method)
PAPER_RANGE = (2, 12)  # the values of k that the paper's method tries when none is given
MAX_K = 1000  # `refined` cuts a tree of 1,500 points, so it cannot find many more clusters
MAX_SEED = 2**31 - 1  # every library in use accepts a signed 32-bit seed


@dataclass(frozen=True)
class Settings:
    """With neither `k` nor `k_range`, the number of clusters is estimated."""

    method: Method = "refined"
    k: int | None = None
    k_range: tuple[int, int] | None = None
    dimensions: int | None = None
    """d′ of the paper's method. The default shrinks with the corpus."""
    tau: float | None = None
    """τ of the paper's method. The default is the mean of the null model."""
    seed: int = 0
    encoder: EncoderConfig = field(default_factory=EncoderConfig)

    def seeds(self, count: int) -> list[int]:
        """Return this seed and the next ones."""
        return [(self.seed + i) % (MAX_SEED + 1) for i in range(count)]

    @property
    def encoder_in_use(self) -> EncoderConfig:
        """The encoder as this method reads with it."""
        return self.encoder.plain() if self.method == "paper" else self.encoder

    def check(self, n_distinct: int) -> None:
        """Refuse settings that no clustering of this many distinct texts can meet."""
        if self.method not in METHODS:
            raise TextstrataError(f"There is no method '{self.method}'. Use refined or paper.")
        if self.k is not None and self.k_range is not None:
            raise TextstrataError("Both k and a range of k were given. Give one of them.")
        if self.k is not None and self.k < 1:
            raise TextstrataError(f"k is {self.k}. Ask for 1 cluster or more.")
        if self.k_range and not max(2, self.k_range[0]) <= self.k_range[1]:
            raise TextstrataError(
                f"The range {self.k_range[0]} to {self.k_range[1]} holds no k of 2 or more. "
                "Give the lower end first."
            )
        least = self.k or (self.k_range[0] if self.k_range else 1)
        if least > n_distinct:
            raise TextstrataError(
                f"k is {least}, but the corpus has only {counted(n_distinct, 'distinct text')}. "
                f"Ask for {n_distinct:,} or fewer, or leave k out."
            )
        if self.method == "refined" and least > MAX_K:
            raise TextstrataError(f"refined finds at most {MAX_K:,} clusters. Ask for fewer.")
        if self.dimensions is not None and self.dimensions < 1:
            raise TextstrataError(f"d′ is {self.dimensions}. Ask for 1 dimension or more.")
        if self.tau is not None and not self.tau >= 0:
            raise TextstrataError(f"τ is {self.tau}. Give a number from 0 up.")
        if self.method != "paper" and self.tau is not None:
            raise TextstrataError("τ belongs to the paper's method. Choose it, or leave τ out.")
        if not 0 <= self.seed <= MAX_SEED:
            raise TextstrataError(f"The seed is {self.seed}. Give one from 0 to {MAX_SEED}.")
