"""Downloading: Scrapy in a process of its own, and the client that gives it orders."""
