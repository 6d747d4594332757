"""Table 2 of the ensemble paper, on any corpus."""
