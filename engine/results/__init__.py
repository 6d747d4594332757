"""What follows a clustering, whichever method made it."""
