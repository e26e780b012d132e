"""Painters of the things on a table."""
