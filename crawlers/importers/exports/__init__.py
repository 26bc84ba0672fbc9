"""Shops' own product exports, read as they are: Shopify's, WooCommerce's and Google Merchant feeds."""
