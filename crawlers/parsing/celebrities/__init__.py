"""Pure parsers of celebrity lists, profiles and image search results."""
