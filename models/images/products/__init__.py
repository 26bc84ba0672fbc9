"""Telling a product's category from its photos, where no word names it."""
