"""A corpus, the runs made on it, and the person's edits. Pages and commands are thin over it."""
