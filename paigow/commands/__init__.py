"""One module a command. Internal."""
