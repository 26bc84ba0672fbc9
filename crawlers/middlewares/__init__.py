"""Scrapy downloader middlewares: the rules that every request of a crawl goes through."""
