"""Finding a person who is to be forgotten, and erasing her from what the sources left."""
