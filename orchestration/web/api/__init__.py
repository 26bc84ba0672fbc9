"""The HTTP service of `dressform serve`: two JSON endpoints, their OpenAPI page, and a form for shoppers."""
