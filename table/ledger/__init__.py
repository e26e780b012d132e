"""The evening's ledger: who sat and staked in each round, the rulings, and the accounts."""
