"""Checks that an outfit photo shows a garment of some category, segments it and computes its features."""
