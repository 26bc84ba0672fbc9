"""Pure parsers of shop pages: bytes in, a product out."""
