"""Importers of local data: a user's tables and photos, and the ViBE release."""
