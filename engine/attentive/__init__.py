"""Keyword-seeded attentive clustering (Hatefi and Drewes 2020)."""
