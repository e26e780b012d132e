"""Oriented boxes, perspective and resizing."""
