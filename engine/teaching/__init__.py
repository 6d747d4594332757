"""The papers' figures and tables on any corpus, and the lesson."""
