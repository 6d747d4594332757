"""What can be said of a clustering, whichever method made it."""
