"""Finding and reading the tiles and dice in one picture."""
