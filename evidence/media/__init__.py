"""Encoding the frames and clips that a store keeps, and reading uploaded photos and videos."""
