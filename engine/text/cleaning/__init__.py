"""Leave out the clutter around what people wrote. `cleaner.py` has the order of the rules."""
