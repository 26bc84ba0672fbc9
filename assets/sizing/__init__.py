"""The stages that learn and publish size advice."""
