"""Clustering by an ensemble over the layers."""
