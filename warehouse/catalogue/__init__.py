"""From every source's history to the catalogue's tables, under stable ids."""
