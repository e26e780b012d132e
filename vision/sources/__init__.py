"""Frames from cameras, videos, folders and pictures."""
