"""Which model folder is in use: the shipped one, or one that a user has promoted."""
