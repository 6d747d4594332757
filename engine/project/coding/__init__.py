"""Themes by a codebook: what the person decided, and what was learned from it."""
