"""Whole evenings, staged and filmed, to measure the chain on. Nothing trains on them.

Lengths are in tile widths on the table.
"""
