"""A pit's replicas of many tables' logs, and in `uplink` how a table forwards its own."""
