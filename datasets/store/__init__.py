"""A user's own pictures: storing, pre-labelling and checking them, and cutting training data."""
