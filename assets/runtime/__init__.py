"""What runs a stage: its fingerprint, its Dagster asset, the per-photo cache and the workers."""
