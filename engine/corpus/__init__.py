"""From a file to the texts that are clustered."""
