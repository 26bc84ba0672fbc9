"""The assets that read each source and build the catalogue from all of them."""
