"""What a dealer's taps do. One that changes more than the ledger returns the way to undo that."""
