"""A table's game with its ledger, the dealer's taps, and the events that they cause."""
