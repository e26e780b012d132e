"""A table's routes, a module a topic."""
