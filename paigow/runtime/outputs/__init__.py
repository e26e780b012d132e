"""What a live table publishes: its state, recent events, pictures and metrics."""
