"""Networks, their training and evaluation, and the shipped weights. Internal."""
