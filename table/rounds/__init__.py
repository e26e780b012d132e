"""When a round begins and ends, who banks it, and its verdicts."""
