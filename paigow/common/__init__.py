"""Errors, files, text, archives and forms: what every folder needs, and none of it the game."""
