"""Held-out splits, ranking metrics and the evaluation protocols of the recommenders."""
