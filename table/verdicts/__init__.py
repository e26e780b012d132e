"""Judging a round from its state: verdicts, alerts and reports."""
