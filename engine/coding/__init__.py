"""Learn from the texts that a person has coded, and choose the ones to ask about next."""
