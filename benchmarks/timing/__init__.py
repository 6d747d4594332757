"""The parts of the speed benchmark, one for each group of rows."""
