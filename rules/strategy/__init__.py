"""How to set four tiles: the house way, the best way, and the odds that follow."""
