"""The baselines that the ViBE paper compares against."""
