"""Crawling a shop: finding its products, and turning them into records."""
