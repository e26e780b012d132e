"""What a dealer's taps do. One that changes more than the book returns the way to undo that."""
