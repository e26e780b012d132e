"""Rendered and labelled pictures. Internal."""
