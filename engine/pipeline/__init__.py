"""Calls the stages in order, hands each its input, and caches what they return."""
