"""Size advice: which size of a garment fits which bodies."""
