"""The `dressform` method: kernel ridge regression from a garment to the bodies that wear it."""
