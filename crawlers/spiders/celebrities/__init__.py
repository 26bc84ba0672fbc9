"""Crawling celebrities: name lists, profiles and image search."""
