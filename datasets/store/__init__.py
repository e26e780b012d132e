"""A user's own pictures and their labels."""
