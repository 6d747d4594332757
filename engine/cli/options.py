"""The options that commands share."""

from typing import Annotated

from typer import Option

Seed = Annotated[int, Option("--seed", min=0, help="The same seed gives the same result.")]
K = Annotated[int | None, Option("--k", help="The number of clusters.")]
Dimensions = Annotated[
    int | None, Option("--dimensions", help="d′, the dimensions that whitening keeps.")
]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON.")]
