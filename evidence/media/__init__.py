"""Rounds' pictures, clips and uploads."""
