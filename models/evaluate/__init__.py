"""Scoring models on pictures and on rounds."""
