"""Oriented boxes, perspective, resizing and one-to-one matching."""
