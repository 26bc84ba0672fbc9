"""Each source's stored history, and the rules for merging a new snapshot into it."""
