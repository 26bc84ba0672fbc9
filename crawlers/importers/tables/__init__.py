"""People's own tables and photos."""
