"""Themes by a codebook: what the person decided, and what was learned from it.

A `Coding` is the codebook with the reviews. Fitting the coder to it gives `Learned`, which has each
document's codes. `Themed` spreads those over passages, and `Coded` makes a `Result` of them.
"""
