"""Projects: a result in one file, and new rows put into its clusters."""
