"""Recording rounds, reading them back, and disputing them."""
