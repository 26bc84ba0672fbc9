"""Crawling shops and celebrity sites: parsers, spiders, and the archive between them."""
