"""Pure parsers of pages, model notes, units, sizes and categories, shared by spiders and importers."""
