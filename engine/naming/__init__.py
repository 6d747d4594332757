"""Names for topics: candidates from the texts, their check, and language models."""
