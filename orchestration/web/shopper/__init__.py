"""Recommendations for one shopper. Her measurements and her photo are never stored or logged."""
