"""A pit: the copies of many tables' logs, and how a table forwards its own."""
