"""The Scrapy spiders for shops, celebrities and linked files, and the subprocess that they run in."""
