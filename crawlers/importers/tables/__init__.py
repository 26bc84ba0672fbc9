"""Reading a user's own tables and photos."""
