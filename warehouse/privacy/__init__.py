"""Finding a person who is to be forgotten, erasing her from the store, and keeping her out afterwards."""
