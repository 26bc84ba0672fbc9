"""Deciding which descriptions are of the same person, and giving each person a stable id."""
