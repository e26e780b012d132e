"""Painters of the table top and of the objects on it."""
