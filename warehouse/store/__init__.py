"""The private store of a home: stage results, photos, and migrations between store formats."""
