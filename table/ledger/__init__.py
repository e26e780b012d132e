"""The evening's book: who sat and staked in each round, the rulings, and the accounts."""
