"""Exporting and importing other tools' label formats: a module each, with `write` and `read`."""
