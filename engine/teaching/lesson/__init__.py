"""Both methods on a dozen short texts, small enough to check by eye."""
