"""A table's seats and their outlines, and the file that holds them."""
