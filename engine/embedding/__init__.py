"""From texts to one vector for each text and layer."""
