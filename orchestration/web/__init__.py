"""The pages that people open in a browser: the report, the shopper's page and the study."""
